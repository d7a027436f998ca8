#pragma once

#include <string_view>

namespace cudoctor {

/// True if the JSON nests deeper than 256 levels or has an object of over 4,096 keys. Call this
/// before parsing: copying a value recurses, and an ordered object takes quadratic time to fill.
bool is_past_json_limits(std::string_view text);

} // namespace cudoctor
