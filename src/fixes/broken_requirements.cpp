#include "fixes/broken_requirements.hpp"

#include "base/lists.hpp"

namespace cudoctor {
namespace {

bool meets(const std::vector<Package>& packages, const std::string& name,
           const Requirement& requirement) {
    const Package* const package =
        find_first(packages, [&](const Package& other) { return other.name == name; });
    // PyTorch's own index has torchvision ask for torch==2.6.0+cpu, and for no other build.
    const std::string pin = requirement.pin();
    return package != nullptr && requirement.allows(package->version) &&
           (!has_text(pin, "+") || after(pin, "+") == after(package->version, "+"));
}

std::string find_substitute(const std::vector<Package>& packages, const Requirement& requirement) {
    for (const auto& conflict : package_conflicts()) {
        if (conflict.same_major || !contains(conflict.packages, requirement.package)) {
            continue;
        }
        for (const auto& name : conflict.packages) {
            if (meets(packages, name, requirement)) {
                return name;
            }
        }
    }
    return {};
}

} // namespace

Message BrokenRequirement::describe() const {
    return Message("package.requires")
        .with("package", asker.title())
        .with("requirement", requirement.package + requirement.specifiers);
}

std::vector<BrokenRequirement> find_newly_broken(const std::vector<Package>& before,
                                                 const std::vector<Package>& afterwards) {
    std::vector<BrokenRequirement> broken;
    for (const auto& asker : afterwards) {
        for (const auto& requirement : asker.requirements) {
            if (meets(before, requirement.package, requirement) &&
                !meets(afterwards, requirement.package, requirement)) {
                broken.push_back({asker, requirement, find_substitute(afterwards, requirement)});
            }
        }
    }
    return broken;
}

void NamedPackages::add_install(const Strings& arguments) {
    if (contains(arguments, "--target")) {
        return;
    }
    reinstalls = reinstalls || contains(arguments, "--force-reinstall");
    resolves = resolves || !contains(arguments, "--no-deps");
    for (const auto& word : arguments) {
        if (!word.starts_with('-') && !has_text(word, "://")) {
            installed.push_back(Requirement::parse(word));
        }
    }
}

} // namespace cudoctor
