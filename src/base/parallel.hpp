#pragma once

#include <cstddef>
#include <functional>

namespace cudoctor {

/// Calls `work` once with each index below `count`, on several threads if that is worthwhile.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace cudoctor
