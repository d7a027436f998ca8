#pragma once

#include <string>

#include "collect/logs/skeleton.hpp"

namespace cudoctor {

/// Returns the file name, without its folder, that ends at or just after the end of `span`, or ""
/// if there is none. If `bounded` is true, the name starts within the span.
std::string read_library_name(const Passage& passage, Span span, bool bounded);

} // namespace cudoctor
