#include "solver/picks.hpp"

#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "fit/companions.hpp"
#include "fit/platform.hpp"
#include "fit/requirements.hpp"
#include "solver/offers.hpp"

namespace cudoctor {
namespace {

using Offers = std::vector<Pick>;

bool is_listed(const std::string& package) {
    return std::ranges::count(known_builds(), package, &Build::package) > 0;
}

bool installs_on(const Build& build, const MachineFacts& site) {
    return suits_python(build, site.python) &&
           !judge_platform(requirements_of(build), {.os = site.os, .glibc = site.glibc});
}

/// pip passes over a release without a wheel for this Python. If all lack one, the rules say so.
Offers installable(const Offers& offers, const MachineFacts& site) {
    Offers kept = offers;
    std::erase_if(
        kept, [&](const Pick& offer) { return offer.build && !installs_on(*offer.build, site); });
    return kept.empty() ? offers : kept;
}

/// conda names a build's CUDA in its build string, or in a package that is installed beside it.
Pick conda_pick(const Pin& pin, const std::vector<Pin>& pins, const FrameworkProfile& profile,
                Os os) {
    Pick pick{pin};
    pick.pin.dependency.package = profile.packages.front();
    const std::string text(before(after(pin.conda_build, "cuda"), "_"));
    Version cuda = has_text(text, ".") ? Version::parse(text).first(2)
                                       : cuda_of_variant("cu" + Version::parse(text).text());
    bool is_cpu = has_text(pin.conda_build, "cpu");
    for (const auto& other : pins) {
        const std::string& name = other.dependency.package;
        is_cpu = is_cpu || name == "cpuonly";
        if (!cuda.known() &&
            (name == "pytorch-cuda" || name == "cudatoolkit" || name == "cuda-version") &&
            other.dependency.specifiers.starts_with("==")) {
            cuda = other.dependency.floor().first(2);
        }
    }
    const Product* const product = find_product(profile.id);
    if (product != nullptr && pin.dependency.specifiers.starts_with("==") &&
        (is_cpu || cuda.known())) {
        pick.build = {.product = product,
                      .package = profile.packages.front(),
                      .version = pin.dependency.floor().text(),
                      .os = os,
                      .cuda = is_cpu ? Version() : cuda};
        pick.variant = is_cpu ? "cpu" : variant_for_cuda(cuda);
    }
    return pick;
}

const FrameworkProfile* framework_in_conda(const std::string& name) {
    const FrameworkProfile* const renamed =
        find_first(framework_profiles(),
                   [&](const FrameworkProfile& one) { return one.conda_package == name; });
    return renamed != nullptr ? renamed : framework_of_package(name);
}

class Search {
public:
    Search(std::vector<Offers> choices, const std::vector<Pin>& pins)
        : choices_(std::move(choices)) {
        for (auto& offers : choices_) { // A release must agree with the list's other lines.
            Offers kept = offers;
            std::erase_if(kept, [&](const Pick& offer) { return contradicts(offer, pins); });
            offers = kept.empty() ? offers : kept;
        }
    }

    std::vector<Pick> run() {
        std::vector<Pick> picks;
        picks.reserve(choices_.size());
        const bool agrees = extend();
        for (std::size_t i = 0; i < choices_.size(); ++i) {
            picks.push_back(agrees ? *chosen_[i] : choices_[i].front());
        }
        return picks;
    }

private:
    static bool contradicts(const Pick& offer, const std::vector<Pin>& pins) {
        return offer.build &&
               std::ranges::any_of(declared_by(*offer.build), [&](const Dependency& asked) {
                   const Pin* const pin = find_first(pins, [&](const Pin& one) {
                       return one.dependency.package == asked.package;
                   });
                   return pin != nullptr && !pin->dependency.overlaps(asked);
               });
    }

    static bool refuses(const Pick& asker, const Pick& other) {
        return asker.build && other.build &&
               std::ranges::any_of(declared_by(*asker.build), [&](const Dependency& asked) {
                   return asked.package == other.build->package && !asked.allows(other.version());
               });
    }

    bool extend() {
        if (chosen_.size() == choices_.size()) {
            return true;
        }
        for (const auto& offer : choices_[chosen_.size()]) {
            if (--tries_left_ < 0) {
                return false;
            }
            if (std::ranges::none_of(chosen_, [&](const Pick* other) {
                    return refuses(offer, *other) || refuses(*other, offer);
                })) {
                chosen_.push_back(&offer);
                if (extend()) {
                    return true;
                }
                chosen_.pop_back();
            }
        }
        return false;
    }

    std::vector<Offers> choices_;
    std::vector<const Pick*> chosen_;
    int tries_left_ = 20000;
};

/// Returns the framework that the offers' package brings with it, or "".
std::string framework_brought_by(const Offers& offers) {
    const auto& build = offers.front().build;
    return build && std::ranges::count(declared_by(*build), build->product->anchor,
                                       &Dependency::package) > 0
               ? build->product->anchor
               : "";
}

} // namespace

bool suits_python(const Build& build, const Version& python) {
    return !python.known() || !build.first_python.known() || build.is_compiled ||
           (python >= build.first_python && python <= build.last_python);
}

std::vector<Pin> merge_pins(const PinList& list) {
    std::vector<Pin> merged;
    std::map<std::string, std::size_t> places;
    for (const auto& pin : list.pins) {
        const auto [place, is_new] = places.try_emplace(pin.dependency.package, merged.size());
        if (is_new) {
            merged.push_back(pin);
            continue;
        }
        Pin& first = merged[place->second];
        Strings clauses = split_words(first.dependency.specifiers, ",");
        for (const auto& clause : split_words(pin.dependency.specifiers, ",")) {
            add_once(clauses, clause);
        }
        if (first.is_constraint && !pin.is_constraint) {
            first = pin;
        }
        first.dependency.specifiers = join(clauses, ",");
        append(first.extras, pin.extras);
        // One exact version says all, if the other clauses allow it.
        for (const auto& clause : clauses) {
            const std::string exact = Dependency{"", clause}.pin();
            if (!exact.empty() && first.dependency.allows(exact)) {
                first.dependency.specifiers = clause;
                break;
            }
        }
    }
    return merged;
}

std::vector<Pick> predict_picks(const PinList& list, const MachineFacts& site) {
    const std::vector<Pin> pins = merge_pins(list);
    std::vector<Offers> choices;
    for (const auto& pin : pins) {
        const FrameworkProfile* const profile =
            pin.from_conda ? framework_in_conda(pin.dependency.package) : nullptr;
        if (profile != nullptr) {
            choices.push_back({conda_pick(pin, pins, *profile, site.os)});
        } else if (!pin.from_conda && !pin.is_constraint &&
                   (is_listed(pin.dependency.package) ||
                    framework_of_package(pin.dependency.package) != nullptr)) {
            choices.push_back(installable(offers_for(pin, list, site), site));
        }
    }
    for (std::size_t i = 0; i < choices.size(); ++i) {
        const std::string name = framework_brought_by(choices[i]);
        if (name.empty() || std::ranges::any_of(choices, [&](const Offers& offers) {
                return offers.front().pin.dependency.package == name;
            })) {
            continue;
        }
        const Pin* const constraint =
            find_first(pins, [&](const Pin& pin) { return pin.dependency.package == name; });
        const Pin pin{.dependency =
                          constraint != nullptr ? constraint->dependency : Dependency{name},
                      .place = choices[i].front().pin.place};
        choices.push_back(installable(offers_for(pin, list, site), site));
        for (auto& offer : choices.back()) {
            offer.is_implied = true;
        }
    }
    return Search(std::move(choices), pins).run();
}

} // namespace cudoctor
