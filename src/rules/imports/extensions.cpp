// Judges the libraries and the GPU code of the compiled packages that are not frameworks.
#include <algorithm>

#include "base/lists.hpp"
#include "fixes/package_steps.hpp"
#include "fixes/release_steps.hpp"
#include "model/describe.hpp"
#include "rules/imports/imports.hpp"
#include "rules/machine/requirements.hpp"
#include "rules/rules.hpp"
#include "tables/system_libraries.hpp"

namespace cudoctor {
namespace {

/// Returns steps to the wheel that does without the library, such as OpenCV's headless one.
Fix avoidance_steps(const Python& python, const Package& package, const std::string& library) {
    const auto known = find_system_library(library);
    if (!known || !known->avoided_by.contains(package.name)) {
        return {};
    }
    const std::string& other = known->avoided_by.at(package.name);
    // A package that is required stays on record, since some programs look for its very name.
    Fix fix =
        python.required_packages().contains(package.name)
            ? Fix()
            : uninstall_steps(python, Message("fix.remove-build").with("framework", package.name),
                              {package.name});
    add_new_steps(
        fix, install_steps(
                 python, Message("fix.avoid-library").with("package", other).with("name", library),
                 {
                     .packages = {other + "==" + package.version},
                     .reinstall = true,
                     .with_dependencies = false,
                 }));
    return fix;
}

/// The libraries of one product, such as FFmpeg's, are absent for one reason.
std::string product_of(const std::string& library) {
    const auto known = find_system_library(library);
    return known && !known->title.empty() ? known->title : library;
}

/// Returns the finding on the package that has lost this library, or null.
Finding* find_loss(const Python& python, const std::string& library, Findings& findings) {
    return find_first(findings, [&](const Finding& finding) {
        const Package* const package = python.package(finding.subject);
        return finding.code == Code::PackageIncomplete && package != nullptr &&
               std::ranges::any_of(package->lost_files, [&](const std::string& file) {
                   return equal_ignoring_case(base_name(file), library);
               });
    });
}

void add_library_faults(const Snapshot& snapshot, const ImportFault& fault, Findings& findings) {
    const Python& python = snapshot.python.value();
    const Consumer* const extension = snapshot.consumer(fault.package);
    const Package* const package = python.package(fault.package);
    if (extension == nullptr || package == nullptr) {
        return;
    }
    for (auto& finding : check_libraries(snapshot, *extension)) {
        if (is_driver_library(finding.subject) || finding.severity != Severity::Error) {
            continue;
        }
        if (Finding* const loss = find_loss(python, finding.subject, findings)) {
            add_failures(python, {&fault}, finding);
            append(loss->packages, finding.packages);
            add_consequence(*loss, std::move(finding));
            continue;
        }
        Finding* const same = find_first(findings, [&](const Finding& other) {
            return other.code == finding.code &&
                   (other.severity == Severity::Error || !fault.certain) &&
                   product_of(other.subject) == product_of(finding.subject);
        });
        if (same != nullptr) {
            if (!contains(same->packages, fault.package)) {
                same->packages.push_back(fault.package);
                same->evidence.push_back(
                    because(Message("import.also-needs").with("package", package->title())));
            }
            continue;
        }
        finding.consumer = extension->id;
        add_failures(python, {&fault}, finding);
        append(finding.fix, as_alternative(avoidance_steps(python, *package, finding.subject)));
        findings.push_back(std::move(finding));
    }
}

void add_gpu_faults(const Snapshot& snapshot, const Consumer& extension, Findings& findings) {
    Requirements requirements{.uses_gpu = true, .cuda = extension.cuda};
    if (!extension.targets.empty()) {
        requirements.parts = {
            {.code = {extension.targets_source, extension.targets}, .ptx = PtxUse::Meant}};
    }
    auto gpu = requirements.parts.empty()
                   ? std::nullopt
                   : check_gpu_architecture(snapshot, requirements, extension.title);
    requirements.parts.clear();
    for (auto& finding : combine_gpu_and_driver(
             std::move(gpu), check_driver_version(snapshot, requirements, extension.title))) {
        if (std::ranges::any_of(findings, [&](const Finding& other) {
                return other.subject == finding.subject || other.subject == extension.package;
            })) {
            continue;
        }
        // A package such as XGBoost serves the CPU too, and holds its GPU code whether used or not.
        const bool is_for_gpu = extension.cuda.known() || has_text(extension.package, "gpu") ||
                                has_text(extension.package, "-cu");
        finding.severity = is_for_gpu ? finding.severity : Severity::Warning;
        finding.consumer = extension.id;
        if (finding.fix.empty()) {
            finding.fix = {{Message("fix.other-gpu-build").with("package", extension.package)}};
        }
        findings.push_back(std::move(finding));
    }
}

} // namespace

void add_extension_faults(const Snapshot& snapshot, Findings& findings) {
    const Python& python = snapshot.python.value();
    for (const ImportFault* fault : faults_of(python, {ImportFault::Kind::LibraryFails})) {
        add_library_faults(snapshot, *fault, findings);
    }
    const std::set<std::string> required = python.required_packages();
    for (const auto& extension : snapshot.extensions) {
        // An application picks among its dependencies the kernels that suit the GPU.
        if (extension.device == Device::Cuda && (!required.contains(extension.package) ||
                                                 find_companion(extension.package) != nullptr)) {
            add_gpu_faults(snapshot, extension, findings);
        }
    }
}

} // namespace cudoctor
