#include "base/lists.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"

namespace cudoctor {
namespace {

using Packages = std::vector<const Package*>;

/// Returns the installed packages of the conflict that overwrote each other's files.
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

/// Prefers the package that a framework pins or that matches its CUDA, and else takes the first.
Build build_to_keep(const Snapshot& snapshot, const Packages& group) {
    for (const auto& consumer : snapshot.consumers) {
        for (const Package* package : group) {
            if (const auto* pin = find_first(consumer.dependencies, [&](const Dependency& r) {
                    return r.package == package->name;
                })) {
                return {.package = pin->package,
                        .version = pin->pin().empty() ? package->version : pin->pin()};
            }
            if (contains(consumer.profile().packages, package->name) && consumer.cuda.known() &&
                has_text(package->name, consumer.cuda.first(1).text())) {
                return {.package = package->name, .version = package->version};
            }
        }
    }
    return {.package = group.front()->name, .version = group.front()->version};
}

Fix keep_one_build(const Snapshot& snapshot, const Consumer& installed,
                   const Package& gpu_package) {
    if (snapshot.gpus.empty() || gpus_are_obsolete(snapshot)) {
        return cpu_build_steps(snapshot, installed);
    }
    // The version file may be the CPU package's, so use the GPU package's metadata.
    Consumer wanted = installed;
    wanted.version = gpu_package.version;
    wanted.device = Device::Cuda;
    if (!wanted.cuda.known()) {
        wanted.cuda = installed.profile().cuda_of_version(gpu_package.version);
    }
    Fix fix = wanted.cuda.known()
                  ? replace_steps(snapshot, installed, installed_build(snapshot, wanted))
                  : gpu_build_steps(snapshot, wanted);
    return fix.empty() ? Fix{choose_build_step(snapshot, installed)} : fix;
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
    const Consumer* const consumer = snapshot.consumer_of_package(finding.subject);
    if (consumer != nullptr && consumer->profile().has_cpu_builds) {
        finding.fix = keep_one_build(snapshot, *consumer, *group.front());
    } else {
        finding.fix = uninstall_steps(snapshot.python.value(), Message("fix.remove-all"), names);
        add_new_steps(finding.fix, reinstall_steps(snapshot, build_to_keep(snapshot, group)));
    }
    if (consumer != nullptr && consumer->device == Device::Cpu && !snapshot.gpus.empty() &&
        finding.subject == consumer->profile().gpu_package) {
        finding.severity = Severity::Error;
        finding.evidence.push_back(
            because(Message("package.cpu-overwrote").with("path", consumer->build_source)));
    }
    return finding;
}

/// A conda environment, unlike a venv, lets the user's own site-packages come first.
std::optional<Finding> hidden_by_user_site(const Snapshot& snapshot, const Consumer& consumer) {
    const Python& python = snapshot.python.value();
    const Paths paths = snapshot.paths();
    if (python.kind != PythonKind::Conda || !paths.is_within(consumer.folder, python.user_site) ||
        !paths.is_within(consumer.hidden_folder, python.prefix)) {
        return std::nullopt;
    }
    return Finding{
        .code = Code::PackageConflict,
        .severity = Severity::Warning,
        .subject = consumer.package,
        .message = Message("package.hidden").with("framework", consumer.title),
        .evidence = {found(Message("package.imported").with("path", consumer.folder)),
                     found(Message("package.not-imported").with("path", consumer.hidden_folder))},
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
    for (const auto& consumer : snapshot.consumers) {
        add(findings, hidden_by_user_site(snapshot, consumer));
    }
    return findings;
}

} // namespace cudoctor
