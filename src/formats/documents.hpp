#pragma once

#include <string_view>

#include "base/data.hpp"

// These read other programs' settings. A text that is invalid or nested too deeply reads as empty.
namespace cudoctor {

/// Allows comments, as VS Code's settings have them.
DataNode parse_json(std::string_view text);
/// Reads the first document. Each scalar is text, and an alias is empty.
DataNode parse_yaml(std::string_view text);
/// Works like `parse_yaml`, but fails with the number of the first invalid line.
Result<DataNode, std::int64_t> read_yaml(std::string_view text);

} // namespace cudoctor
