#pragma once

#include <string>

namespace cudoctor {

/// The bytes of a Linux library without code, whose soname is `name` and which imports `target`.
/// Once it is loaded, `dlopen(name)` returns it, and `dlsym` finds the target's symbols through it.
std::string library_alias(const std::string& name, const std::string& target);

} // namespace cudoctor
