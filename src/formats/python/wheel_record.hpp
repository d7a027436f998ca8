#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace cudoctor {

/// All the paths in a RECORD, with forward slashes.
Strings read_record_paths(std::string_view text);

/// The paths in a wheel's RECORD that have a SHA-256, with that as it is written.
std::map<std::string, std::string> read_wheel_record(std::string_view text);
/// Whether `written` is these 32 bytes: in the standard's base64, or as some tools misspell it.
bool spells_digest(std::string_view written, std::string_view digest);

} // namespace cudoctor
