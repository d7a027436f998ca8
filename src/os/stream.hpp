#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.hpp"

namespace cudoctor {

/// Takes the next bytes of a stream, and says whether it wants more.
using ByteSink = std::function<bool(std::string_view)>;

/// Reads from start to end, so a pipe serves as well as a file.
FileResult<void> read_stream(const std::string& path, const ByteSink& sink);
FileResult<void> read_standard_input(const ByteSink& sink);
/// Whether standard input is a pipe or a file, and not a terminal or nothing.
bool input_is_redirected();

} // namespace cudoctor
