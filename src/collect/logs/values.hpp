#pragma once

#include <optional>
#include <string>

#include "collect/logs/pattern.hpp"
#include "collect/logs/skeleton.hpp"

namespace cudoctor {

/// What a placeholder has caught in `span`, read back from the text: versions with their dots,
/// names with their punctuation. None if the text shows that the match was one by chance.
std::optional<std::string> read_value(Slot slot, const Passage& passage, Span span, Span match);

} // namespace cudoctor
