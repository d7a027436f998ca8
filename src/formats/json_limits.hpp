#pragma once

#include <string_view>

namespace cudoctor {

/// Whether a JSON text nests deeper than 256 or has an object of over 4,096 keys. Ask before
/// parsing: copying a value recurses, and an ordered object takes quadratic time to fill.
bool is_past_json_limits(std::string_view text);

} // namespace cudoctor
