#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace cudoctor {

/// Returns all the paths in a RECORD file, with forward slashes.
Strings read_record_paths(std::string_view text);

/// Maps each path in a wheel's RECORD that has a SHA-256 to that hash, as written.
std::map<std::string, std::string> read_wheel_record(std::string_view text);
/// True if `written` encodes the 32-byte `digest`, in base64 or, as some tools write it, in hex.
bool spells_digest(std::string_view written, std::string_view digest);

} // namespace cudoctor
