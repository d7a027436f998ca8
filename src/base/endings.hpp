#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace cudoctor {

/// True if the name ends, in any case, with one of `endings`, which are in lower case.
inline bool has_ending(std::string_view name, std::initializer_list<std::string_view> endings) {
    const std::string lowered = lower(name);
    return std::ranges::any_of(endings,
                               [&](std::string_view ending) { return lowered.ends_with(ending); });
}

} // namespace cudoctor
