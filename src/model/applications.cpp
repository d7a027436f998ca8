#include "model/applications.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "tables/addons.hpp"

namespace cudoctor {

std::vector<const Package*> applications_of(const Environment& environment) {
    std::vector<const Package*> applications;
    if (!environment.python) {
        return applications;
    }
    const std::set<std::string> required = environment.python->required_packages();
    for (const auto& package : environment.python->packages) {
        const bool is_tool = contains(Strings{"pip", "setuptools", "wheel"}, package.name);
        if (!package.modules.empty() && !is_tool && framework_of_package(package.name) == nullptr &&
            (!required.contains(package.name) || find_addon(package.name) != nullptr)) {
            applications.push_back(&package);
        }
    }
    std::ranges::stable_partition(applications, [&](const Package* package) {
        return environment.consumer(package->name) != nullptr;
    });
    return applications;
}

} // namespace cudoctor
