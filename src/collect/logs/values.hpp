#pragma once

#include <optional>
#include <string>

#include "collect/logs/pattern.hpp"
#include "collect/logs/skeleton.hpp"

namespace cudoctor {

/// Reads a placeholder's value in `span` from the original text, with its punctuation. Returns
/// nothing if that text shows that the match was accidental.
std::optional<std::string> read_value(Slot slot, const Passage& passage, Span span, Span match);

} // namespace cudoctor
