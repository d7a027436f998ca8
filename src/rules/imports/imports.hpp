#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

// These rules judge the packages that are installed on top of the frameworks. Each needs a snapshot
// with a Python.

/// A finding, and the installed package whose release or build is the cause.
struct PackageFinding {
    Finding finding;
    std::string cause;
};
using PackageFindings = std::vector<PackageFinding>;
using ImportFaults = std::vector<const ImportFault*>;

PackageFindings check_known_breaks(const Snapshot& snapshot);
PackageFindings check_absent_modules(const Snapshot& snapshot);
/// Reports a dependency that lacks what others import, or that they were not compiled for.
PackageFindings check_providers(const Snapshot& snapshot);
/// Reports the add-ons that were compiled for another build of a framework or a library.
PackageFindings check_add_ons(const Snapshot& snapshot);
PackageFindings check_other_python(const Snapshot& snapshot);
/// Skips the dependencies that the findings in `others` deal with.
Findings check_requirements(const Snapshot& snapshot, const Findings& others);
/// Adds the extensions' library and GPU faults, or mentions them in a finding with the same cause.
void add_extension_faults(const Snapshot& snapshot, Findings& findings);

/// Returns the faults of these kinds, the certain ones first.
ImportFaults faults_of(const Python& python, const std::vector<ImportFault::Kind>& kinds);
/// Returns "name version", or only the name of a package that is not installed.
std::string title_of(const Python& python, const std::string& package);
/// Returns the titles of the faults' packages, each once. Only the certain ones count, if any is.
Strings failing_titles(const Python& python, const ImportFaults& faults);
/// Returns "file:line".
std::string place_of(const ImportFault& fault);
/// Sets the severity and the failing packages, and names those that fail because of others.
void add_failures(const Python& python, const ImportFaults& faults, Finding& finding);
/// A finding shows this many faults at most.
constexpr std::size_t shown_fault_limit = 4;

} // namespace cudoctor
