#include "solver/tailor.hpp"

#include <algorithm>

#include "tables/addons.hpp"

namespace cudoctor {
namespace {

template <typename Test>
bool another_asks(const Build& build, const BuildSet& set, Test test) {
    return std::ranges::any_of(set, [&](const Build* other) {
        return other != &build &&
               std::ranges::any_of(other->dependencies,
                                   [&](const Dependency& r) { return test(*other, r); });
    });
}

/// Such an extra goes through cuda-toolkit, which pins every wheel to one release of CUDA. Another
/// build's pins need not match any release, so the wheels are named without versions instead.
void replace_extra(Build& tailored, const Build& build, const BuildSet& set) {
    const auto pins_wheels = [](const Build& /*other*/, const Dependency& r) {
        return r.package.starts_with("nvidia-") && r.specifiers.starts_with("==");
    };
    if (build.extra_wheels.empty() || !another_asks(build, set, pins_wheels)) {
        return;
    }
    tailored.extra.clear();
    for (const auto& wheel : build.extra_wheels) {
        const auto names_it = [&](const Build& /*other*/, const Dependency& r) {
            return r.package == wheel;
        };
        if (!another_asks(build, set, names_it)) {
            tailored.pins.push_back(wheel);
        }
    }
}

void take_makers_address(Build& tailored, const Build& anchor, const Version& python) {
    const Version release = Version::parse(anchor.version);
    const std::string address =
        tailored.makers->address_for({release, anchor.cuda, python, anchor.os,
                                      has_new_cxx_abi(anchor.package, release, anchor.cuda)});
    if (tailored.makers->kind == MakersWheels::Kind::Wheel) {
        tailored.requirement = address;
    } else {
        tailored.options = {tailored.makers->kind == MakersWheels::Kind::Index ? "--index-url"
                                                                               : "--find-links",
                            address};
    }
}

/// An unlisted release has probably moved on from the versions that its model caps or pins.
bool is_chosen_by_unlisted(const Build& build, const BuildSet& set) {
    return another_asks(build, set, [&](const Build& other, const Dependency& r) {
        return !other.like.empty() && r.package == build.product->id && !r.allows("9999");
    });
}

/// Returns the user's own range, since only the index knows which releases it holds.
std::string range_of(const Build& build, const Request& request) {
    if (build.local.empty()) {
        return request.specifiers;
    }
    // A version with a suffix must be exact, and PyTorch's always have three parts.
    const Version release = Version::parse(build.version);
    return "==" + Version{release.major(), release.minor(), release.part(2)}.text() + "+" +
           build.local;
}

std::string name_with_extra(const Build& build) {
    return build.package + (build.extra.empty() ? "" : "[" + build.extra + "]");
}

} // namespace

Build tailor(const Build& build, const Request& request, const BuildSet& set,
             const Version& python) {
    Build tailored = build;
    tailored.extra = request.extras.empty() ? build.extra : request.extras;
    replace_extra(tailored, build, set);
    const Build* const anchor = anchor_in(set, build);
    const bool from_pypi = variant_of(build, set).options.empty();
    if (build.makers != nullptr && anchor != nullptr) {
        take_makers_address(tailored, *anchor, python);
    } else if (!request.assumed.empty()) {
        tailored.requirement = name_with_extra(tailored) + range_of(build, request);
        if (from_pypi) { // PyPI's wheels have no suffix.
            tailored.requirement = before(tailored.requirement, "+");
        }
    } else if (from_pypi && is_chosen_by_unlisted(build, set)) {
        tailored.requirement =
            name_with_extra(tailored) + std::string(before(request.specifiers, "+"));
    }
    return tailored;
}

} // namespace cudoctor
