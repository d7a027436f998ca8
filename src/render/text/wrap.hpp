#pragma once

#include <string>
#include <string_view>

namespace cudoctor {

/// Wraps a line that starts at column `start` to `width`, and indents later lines by `indent`. It
/// breaks at spaces and between Chinese characters, but not inside a path or a cudoctor command. A
/// `width` of 0 disables wrapping.
std::string wrap(std::string_view line, std::size_t start, std::size_t indent, std::size_t width);

} // namespace cudoctor
