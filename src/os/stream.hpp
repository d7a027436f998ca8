#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.hpp"

namespace cudoctor {

/// Receives the next bytes of a stream, and returns false to stop reading.
using ByteSink = std::function<bool(std::string_view)>;

/// Reads sequentially, so `path` may be a pipe as well as a file.
FileResult<void> read_stream(const std::string& path, const ByteSink& sink);
FileResult<void> read_standard_input(const ByteSink& sink);
/// True if standard input is a pipe or a file, and not a terminal or the null device.
bool input_is_redirected();

} // namespace cudoctor
