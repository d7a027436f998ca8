#include "formats/python/extras.hpp"

namespace cudoctor {

std::vector<DependencyLine> lines_with_extras(std::string_view metadata,
                                              const MarkerSubject& subject) {
    constexpr std::string_view field = "\nRequires-Dist:";
    std::vector<DependencyLine> lines;
    for (metadata = after(metadata, field); !metadata.empty(); metadata = after(metadata, field)) {
        const std::string_view text = before(metadata, "\n");
        auto line = has_text(text, "[") ? DependencyLine::parse(text) : std::nullopt;
        if (line && !line->extras.empty() &&
            (line->marker.empty() || evaluate_marker(line->marker, subject).value_or(false))) {
            lines.push_back(std::move(*line));
        }
    }
    return lines;
}

} // namespace cudoctor
