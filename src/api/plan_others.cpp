#include "api/plan_others.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "tables/builds.hpp"
#include "tables/libraries.hpp"

namespace cudoctor::api {
namespace {

bool swaps_two_letters(std::string_view typed, std::string known) {
    const auto place = std::ranges::mismatch(known, typed).in1;
    if (known.end() - place < 2) {
        return false;
    }
    std::iter_swap(place, place + 1);
    return typed == known;
}

/// Real packages lie one letter from a short name (trl, trt), or add an x to a name (torchx).
bool is_slip_for(const std::string& typed, const std::string& known) {
    return known.size() > 2 &&
           (swaps_two_letters(typed, known) ||
            (known.size() > 4 && typed != known + "x" && edit_distance(typed, known) == 1));
}

std::string find_meant(const std::string& typed) {
    for (const auto& product : products()) {
        Strings names{product.id};
        append(names, product.names);
        if (const auto* const meant = find_first(
                names, [&](const std::string& name) { return is_slip_for(typed, name); })) {
            return *meant;
        }
    }
    return {};
}

bool names_a_file(const std::string& typed) {
    return std::ranges::any_of(Strings{".txt", ".whl", ".toml", ".json", ".yml", ".yaml"},
                               [&](const std::string& ending) { return typed.ends_with(ending); });
}

} // namespace

Result<DependencyLine> parse_other_package(const std::string& typed) {
    auto line = DependencyLine::parse(trim(typed, " \"'"));
    if (!line || !line->url.empty() || !line->marker.empty() || names_a_file(lower(typed))) {
        return Message("plan.bad-package").with("text", typed);
    }
    const std::string& name = line->dependency.package;
    if (name == "python") {
        return Message("plan.python-is-a-flag");
    }
    if (contains(Strings{"cuda", "cudatoolkit"}, name) || find_component(name) != nullptr) {
        return Message("plan.nvidia-library").with("name", name);
    }
    if (is_digit(name.front()) && Version::parse(typed).text() == typed) {
        return Message("plan.bad-constraint").with("text", typed);
    }
    if (const std::string meant = find_meant(name); !meant.empty()) {
        return Message("plan.near-miss").with("name", name).with("meant", meant);
    }
    return std::move(*line);
}

} // namespace cudoctor::api
