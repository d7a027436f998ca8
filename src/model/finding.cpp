#include "model/finding.hpp"

#include <algorithm>

#include "tables/libraries.hpp"

namespace cudoctor {

std::string Finding::id() const {
    return join({std::string(name_of(code)), consumer, subject}, ":");
}

Layer Finding::layer() const {
    if (traits_of(code).layer != Layer::Framework) {
        return traits_of(code).layer;
    }
    if (code == Code::ShellStale && !consequences.empty()) {
        return consequences.front().layer();
    }
    const Component* const component = component_of(subject);
    if (component == nullptr) {
        return Layer::Framework;
    }
    // Only cuDNN asks for zlib.
    return component->id == "cudnn" || component->id == "zlib" ? Layer::Cudnn : Layer::Cuda;
}

Fix Finding::way(bool alternative) const {
    Fix steps = fix;
    std::erase_if(steps, [&](const FixStep& step) { return step.alternative != alternative; });
    return steps;
}

bool Finding::is_repairable(bool alternative) const {
    bool acts = false;
    for (const auto& step : way(alternative)) {
        if (std::holds_alternative<Manual>(step.action)) {
            return false;
        }
        const auto* const change = std::get_if<ChangeVariable>(&step.action);
        const bool is_hint =
            std::holds_alternative<Hint>(step.action) || (change != nullptr && change->is_hint);
        acts = acts || !is_hint;
    }
    return acts && severity != Severity::Note && traits_of(code).repairable != Repairable::ByUser;
}

bool has_error(const Findings& findings) {
    return std::ranges::count(findings, Severity::Error, &Finding::severity) > 0;
}

} // namespace cudoctor
