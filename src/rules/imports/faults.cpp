// Describes import faults in the ways that several rules share.
#include <algorithm>

#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/imports/imports.hpp"

namespace cudoctor {
namespace {

/// Returns the packages that the user installed and that require `name`, directly or not.
Strings users_of(const Python& python, const std::set<std::string>& required,
                 const std::string& name) {
    Strings found{name};
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const auto& package : python.packages) {
            if (std::ranges::count(package.dependencies, found[next], &Dependency::package) > 0) {
                add_once(found, package.name);
            }
        }
    }
    std::erase_if(found, [&](const std::string& one) { return required.contains(one); });
    return found;
}

} // namespace

ImportFaults faults_of(const Python& python, const std::vector<ImportFault::Kind>& kinds) {
    ImportFaults faults;
    for (const auto& fault : python.import_faults) {
        if (contains(kinds, fault.kind)) {
            faults.push_back(&fault);
        }
    }
    std::ranges::stable_partition(faults, &ImportFault::certain);
    return faults;
}

std::string title_of(const Python& python, const std::string& package) {
    const Package* const installed = python.package(package);
    return installed != nullptr ? installed->title() : package;
}

Strings failing_titles(const Python& python, const ImportFaults& faults) {
    Strings titles;
    for (const ImportFault* fault : faults) {
        if (fault->certain == faults.front()->certain) {
            add_once(titles, title_of(python, fault->package));
        }
    }
    return titles;
}

std::string place_of(const ImportFault& fault) {
    return fault.line > 0 ? fault.file + ":" + std::to_string(fault.line) : fault.file;
}

void add_failures(const Python& python, const ImportFaults& faults, Finding& finding) {
    constexpr std::size_t package_limit = 8;
    const std::set<std::string> required = python.required_packages();
    finding.severity = faults.front()->certain ? Severity::Error : Severity::Warning;
    Strings stopped;
    Strings users;
    for (const ImportFault* fault : faults) {
        if (fault->certain != faults.front()->certain || finding.packages.size() >= package_limit) {
            break;
        }
        add_once(finding.packages, fault->package);
        for (const auto& name : fault->stopped) {
            if (!required.contains(name) || framework_of_package(name) != nullptr) {
                add_once(stopped, name);
            }
        }
        for (const auto& name : users_of(python, required, fault->package)) {
            add_once(users, name);
        }
    }
    Strings& others = stopped.empty() ? users : stopped;
    std::erase_if(others,
                  [&](const std::string& name) { return contains(finding.packages, name); });
    others.resize(std::min(others.size(), package_limit));
    if (!others.empty()) {
        finding.evidence.push_back(
            because(&others == &stopped ? Message("import.stops").with("packages", others)
                                        : Message("import.needed-by").with("packages", others)));
    }
    append(finding.packages, others);
}

} // namespace cudoctor
