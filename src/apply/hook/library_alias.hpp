#pragma once

#include <string>

namespace cudoctor {

/// Returns the bytes of an empty Linux library that has the soname `name` and imports `target`.
/// Once it is loaded, `dlopen(name)` returns it, and `dlsym` finds the target's symbols through it.
std::string library_alias(const std::string& name, const std::string& target);

} // namespace cudoctor
