#include "survey/package_health.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/lists.hpp"
#include "survey/python_packages.hpp"

namespace cudoctor {
namespace {

bool is_framework(const std::string& name) {
    return std::ranges::any_of(names_of(FrameworkId{}), [&](std::string_view id) {
        return contains(profile_of(parse_enum<FrameworkId>(id).value()).packages, name);
    });
}

/// One of NVIDIA's wheels, or a companion.
bool serves_a_framework(const std::string& name) {
    return component_of_package(name) != nullptr ||
           std::ranges::any_of(companions(), [&](const Companion& c) { return c.package == name; });
}

/// People strip headers and tests to save space, and NVIDIA's wheels share their empty modules.
bool is_needed_to_run(const Package& package, const std::string& file) {
    const std::string_view name = std::string_view(file).substr(file.rfind('/') + 1);
    if (component_of_package(package.name) != nullptr) {
        return component_of(name) != nullptr;
    }
    const bool code = name.ends_with(".py") || name.ends_with(".pyd") || name.ends_with(".dll") ||
                      name.ends_with(".so") || has_text(name, ".so.");
    return code && !file.starts_with("..") && !has_text(file, "/test") &&
           !has_text(file, "/include/");
}

Strings find_lost_files(Surveyor& surveyor, const Package& package) {
    // Other installers move files about after RECORD is written.
    const std::string installer(
        trim(surveyor.text(surveyor.paths().join(package.metadata, "INSTALLER"))));
    if (installer == "conda" || installer == "rpm" || installer == "debian") {
        return {};
    }
    // One listing per folder is far quicker on Windows than one question per file.
    std::map<std::string, std::optional<std::set<std::string>>> listings;
    Strings lost;
    for (const auto& file : read_installed_files(surveyor, package)) {
        if (!is_needed_to_run(package, file)) {
            continue;
        }
        const std::size_t name_start = file.rfind('/') + 1;
        const auto [listing, is_new] = listings.try_emplace(file.substr(0, name_start));
        if (is_new) {
            const auto names =
                surveyor.host().list(surveyor.paths().join(package.site, listing->first));
            if (names) {
                listing->second.emplace(names->begin(), names->end());
            } else if (names.error() == FileError::Missing) {
                listing->second.emplace();
            }
        }
        if (listing->second && !listing->second->contains(file.substr(name_start)) &&
            surveyor.host().kind(surveyor.paths().join(package.site, file)) == EntryKind::Missing) {
            lost.push_back(file);
        }
    }
    return lost;
}

/// pip never installs a wheel for another Python, but people copy site-packages.
std::string other_python_of(Surveyor& surveyor, const Package& package, const Version& python) {
    std::string other;
    for (const auto& line :
         split_lines(surveyor.text(surveyor.paths().join(package.metadata, "WHEEL")))) {
        const auto [field, tag] = split_pair(line, ':');
        if (field != "Tag") {
            continue;
        }
        const Version minor = Version::parse(after(before(tag, "-"), "cp3"));
        if (!minor.known() || !python.known() || minor.major() == python.minor() ||
            has_text(tag, "-abi3-")) {
            return {};
        }
        other = Version{3, minor.major()}.text();
    }
    return other;
}

/// Many of conda's packages were built with pip and say so, but conda has a record of each.
bool is_from_conda(Surveyor& surveyor, const Package& package, const Strings& records) {
    if (records.empty()) {
        return false;
    }
    const Paths paths = surveyor.paths();
    if (package.metadata.ends_with(".egg-info")) {
        return !surveyor.host().is_file(paths.join(package.metadata, "installed-files.txt"));
    }
    const std::string start = package.name + "-" + package.version + "-";
    return std::ranges::any_of(records,
                               [&](const std::string& record) {
                                   return replace_all(record, "_", "-").starts_with(start);
                               }) ||
           trim(surveyor.text(paths.join(package.metadata, "INSTALLER"))) == "conda";
}

/// PyPI's wheels of PyTorch's companions have their suffix in the version file only.
std::string variant_of(Surveyor& surveyor, const Package& package) {
    if (!package.name.starts_with("torch")) {
        return {};
    }
    const std::string file = surveyor.paths().join(package.site, package.name + "/version.py");
    return std::string(after(read_assignments(surveyor.text(file))["__version__"], "+"));
}

} // namespace

std::string prefix_of_site(const Paths& paths, const std::string& site) {
    // Linux has lib/python3.X/site-packages, and Windows has Lib\site-packages.
    const bool versioned = paths.name(paths.parent(site)).starts_with("python");
    return paths.absolute(versioned ? "../../.." : "../..", site);
}

void read_origins(Surveyor& surveyor, std::vector<Package>& packages, const Version& python) {
    std::map<std::string, Strings> records; // The keys are sites.
    for (auto& package : packages) {
        const auto [known, is_new] = records.try_emplace(package.site);
        if (is_new) {
            const Paths paths = surveyor.paths();
            known->second = surveyor.host()
                                .list(paths.join(prefix_of_site(paths, package.site), "conda-meta"))
                                .value_or({});
        }
        package.from_conda = is_from_conda(surveyor, package, known->second);
        package.requirements = read_requirements(surveyor, package, python, "");
    }
}

void examine_packages(Surveyor& surveyor, Python& python) {
    read_origins(surveyor, python.packages, python.version);
    for (auto& package : python.packages) {
        if (!is_framework(package.name) && !serves_a_framework(package.name)) {
            std::erase_if(package.requirements, [](const Requirement& requirement) {
                return requirement.package != "numpy" && !is_framework(requirement.package) &&
                       !serves_a_framework(requirement.package);
            });
            continue;
        }
        package.variant = variant_of(surveyor, package);
        package.lost_files = find_lost_files(surveyor, package);
        package.other_python = other_python_of(surveyor, package, python.version);
    }
}

void find_owners(Surveyor& surveyor, const Python& python, Framework& framework) {
    const Paths paths = surveyor.paths();
    const bool brings_its_own = framework.id == FrameworkId::Torch ||
                                !framework.requirements.empty() ||
                                !framework.supplier.request.empty();
    const auto is_lost = [&](const LibraryUse& use) {
        if (use.chosen() == nullptr) {
            return use.feature != Feature::Delayed;
        }
        // The system's copy may be standing in for one that is gone.
        return brings_its_own && component_of(use.name) != nullptr &&
               !paths.is_within(use.chosen()->file.path, paths.parent(framework.folder));
    };
    std::vector<LibraryUse*> lost;
    for (auto& use : framework.libraries) {
        if (is_lost(use)) {
            lost.push_back(&use);
        }
    }
    for (const auto& package : python.packages) {
        if (lost.empty() ||
            (package.name != framework.package && !serves_a_framework(package.name))) {
            continue;
        }
        for (const auto& file : read_installed_files(surveyor, package)) {
            const std::string name = paths.name(file);
            for (LibraryUse* use : lost) {
                if (equal_ignoring_case(use->name, name) &&
                    !surveyor.images().header(paths.join(package.site, file))) {
                    use->owner = package.name;
                }
            }
        }
    }
}

} // namespace cudoctor
