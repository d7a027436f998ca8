#include <algorithm>

#include "base/lists.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"

namespace cudoctor {
namespace {

using Packages = std::vector<const Package*>;

/// The first package of the conflict, and the others that wrote into the same files.
Packages colliding(const Python& python, const Conflict& conflict) {
    Packages installed;
    for (const auto& name : conflict.packages) {
        for (const auto& package : python.packages) {
            if (package.name == name) {
                installed.push_back(&package);
            }
        }
    }
    for (const Package* first : installed) {
        Packages group = installed;
        std::erase_if(group, [&](const Package* other) {
            return other->site != first->site || (other != first && other->name == first->name) ||
                   (conflict.same_major && Version::parse(other->version).major() !=
                                               Version::parse(first->version).major());
        });
        if (group.size() > 1) {
            return group;
        }
    }
    return {};
}

/// The build to keep: one that a framework pins or whose CUDA its files are for, else the first.
Build build_to_keep(const Snapshot& snapshot, const Packages& group) {
    for (const auto& framework : snapshot.frameworks) {
        for (const Package* package : group) {
            if (const auto* pin = find_first(framework.requirements, [&](const Requirement& r) {
                    return r.package == package->name;
                })) {
                return {.package = pin->package,
                        .version = pin->pin().empty() ? package->version : pin->pin()};
            }
            if (contains(framework.profile().packages, package->name) && framework.cuda.known() &&
                has_text(package->name, framework.cuda.first(1).text())) {
                return {.package = package->name, .version = package->version};
            }
        }
    }
    return {.package = group.front()->name, .version = group.front()->version};
}

Fix keep_one_paddle(const Snapshot& snapshot, const Framework& paddle, const Package& gpu_package) {
    if (snapshot.gpus.empty() || gpus_are_obsolete(snapshot)) {
        return cpu_build_steps(snapshot, paddle);
    }
    // The version file may be the CPU package's, so the GPU package's name has to tell.
    Framework wanted = paddle;
    wanted.version = gpu_package.version;
    wanted.device = Device::Cuda;
    if (!wanted.cuda.known()) {
        wanted.cuda = cuda_of_paddle_release(gpu_package.version);
    }
    Fix fix = wanted.cuda.known()
                  ? replace_steps(snapshot, paddle, installed_build(snapshot, wanted))
                  : gpu_build_steps(snapshot, wanted);
    return fix.empty() ? Fix{choose_build_step(snapshot, paddle)} : fix;
}

Finding overwritten_files(const Snapshot& snapshot, const Packages& group) {
    Finding finding{.code = Code::PackageConflict,
                    .severity = Severity::Warning,
                    .subject = group.front()->name};
    Strings names;
    for (const Package* package : group) {
        names.push_back(package->name);
        finding.evidence.push_back(found(Message::verbatim(package->metadata)));
    }
    finding.message = Message("package.conflict").with("packages", names);
    const Framework* const framework = find_first(
        snapshot.frameworks, [&](const Framework& f) { return f.package == finding.subject; });
    if (framework != nullptr && framework->id == FrameworkId::Paddle) {
        finding.fix = keep_one_paddle(snapshot, *framework, *group.front());
    } else {
        finding.fix = uninstall_steps(snapshot.python.value(), Message("fix.remove-all"), names);
        for (auto& step : reinstall_steps(snapshot, build_to_keep(snapshot, group))) {
            add_once(finding.fix, std::move(step));
        }
    }
    if (framework != nullptr && framework->device == Device::Cpu && !snapshot.gpus.empty() &&
        finding.subject == framework->profile().gpu_package) {
        finding.severity = Severity::Error;
        finding.evidence.push_back(
            because(Message("package.cpu-overwrote").with("path", framework->build_source)));
    }
    return finding;
}

/// A conda environment, unlike a venv, lets the user's own site-packages come first.
std::optional<Finding> hidden_by_user_site(const Snapshot& snapshot, const Framework& framework) {
    const Python& python = snapshot.python.value();
    const Paths paths = snapshot.paths();
    if (python.kind != PythonKind::Conda || !paths.is_within(framework.folder, python.user_site) ||
        !paths.is_within(framework.hidden_folder, python.prefix)) {
        return std::nullopt;
    }
    return Finding{
        .code = Code::PackageConflict,
        .severity = Severity::Warning,
        .subject = framework.package,
        .message = Message("package.hidden").with("framework", framework.title),
        .evidence = {found(Message("package.imported").with("path", framework.folder)),
                     found(Message("package.not-imported").with("path", framework.hidden_folder))},
        .fix = {{Message("fix.no-user-site"),
                 ChangeVariable{ChangeVariable::How::Set, "PYTHONNOUSERSITE", "1"}}}};
}

} // namespace

Findings check_package_conflicts(const Snapshot& snapshot) {
    Findings findings;
    if (!snapshot.python) {
        return findings;
    }
    for (const auto& conflict : package_conflicts()) {
        if (const Packages group = colliding(*snapshot.python, conflict); !group.empty()) {
            findings.push_back(overwritten_files(snapshot, group));
        }
    }
    for (const auto& framework : snapshot.frameworks) {
        if (auto finding = hidden_by_user_site(snapshot, framework)) {
            findings.push_back(std::move(*finding));
        }
    }
    return findings;
}

} // namespace cudoctor
