#pragma once

#include <string>

#include "collect/logs/skeleton.hpp"

namespace cudoctor {

/// The file name, without its folder, that ends at or just after the end of `span`; empty if
/// there is none. With `bounded`, the name starts within the span.
std::string read_library_name(const Passage& passage, Span span, bool bounded);

} // namespace cudoctor
