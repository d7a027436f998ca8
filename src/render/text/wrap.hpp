#pragma once

#include <string>
#include <string_view>

namespace cudoctor {

/// Breaks a line that starts at column `start` so that it stays within `width`, and indents the
/// rest by `indent`. It breaks at spaces and between Chinese characters, but not inside a path or
/// one of our commands. A `width` of 0 leaves it whole.
std::string wrap(std::string_view line, std::size_t start, std::size_t indent, std::size_t width);

} // namespace cudoctor
