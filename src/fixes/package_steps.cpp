#include "fixes/package_steps.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "fit/gpu.hpp"
#include "fixes/machine_steps.hpp"
#include "solver/builds.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

Fix after_getting_pip(const Python& python, FixStep step) {
    Fix steps;
    if (!python.ssl_folder.empty()) {
        steps.push_back(
            {Message("fix.path-for-pip"),
             ChangeVariable{ChangeVariable::How::Prepend, "PATH", python.ssl_folder, true}});
    }
    if (python.package("pip") == nullptr && !tool_of(python).is_uv && !python.is_store_app) {
        const bool has_ensurepip =
            python.kind != PythonKind::Embedded && !python.externally_managed;
        steps.push_back(has_ensurepip ? FixStep{Message("fix.ensure-pip"),
                                                Hint{{python.executable, "-m", "ensurepip"}}}
                                      : FixStep{Message("fix.get-pip")});
    }
    steps.push_back(std::move(step));
    return steps;
}

InstallPackages installation_of(const Build& build, const Strings& companions = {}) {
    InstallPackages install{{build.pin()}, build.options};
    append(install.packages, companions);
    append(install.packages, build.pins);
    return install;
}

/// Returns the NVIDIA wheels to remove with the old build, because CUDA majors share file names.
Strings wheels_bound_to(const Snapshot& snapshot, const Consumer& consumer) {
    Strings wheels;
    for (const auto& dependency : consumer.dependencies) {
        const bool shared = std::ranges::any_of(snapshot.consumers, [&](const Consumer& other) {
            return &other != &consumer &&
                   std::ranges::any_of(other.dependencies, [&](const Dependency& r) {
                       return r.package == dependency.package;
                   });
        });
        if (!shared && has_text(dependency.package, "-cu1")) {
            wheels.push_back(dependency.package);
        }
    }
    // A wheel that shares files with one of these would be left without them.
    for (const auto& overlap : snapshot.python.value().overlaps) {
        if (std::ranges::find_first_of(overlap.packages, wheels) != overlap.packages.end()) {
            for (const auto& name : overlap.packages) {
                add_once(wheels, name);
            }
        }
    }
    return wheels;
}

} // namespace

PackageTool tool_of(const Python& python) {
    // pip changes an externally managed Python only with --break-system-packages.
    return {python.executable, python.package("pip") == nullptr && python.kind == PythonKind::Uv,
            python.externally_managed};
}

Fix install_steps(const Python& python, Message text, InstallPackages install) {
    install.tool = tool_of(python);
    install.tool.breaks_system_packages = python.externally_managed && install.target.empty();
    return after_getting_pip(python, {std::move(text), std::move(install)});
}

Fix uninstall_steps(const Python& python, Message text, const Strings& packages) {
    return after_getting_pip(python, {std::move(text), RemovePackages{packages, tool_of(python)}});
}

Fix reinstall_steps(const Snapshot& snapshot, const Build& build) {
    InstallPackages install = installation_of(build);
    install.reinstall = true;
    install.with_dependencies = false;
    return install_steps(snapshot.python.value(),
                         Message("fix.reinstall").with("package", build.package), install);
}

Fix complete_steps(const Snapshot& snapshot, const Build& build) {
    return install_steps(snapshot.python.value(),
                         Message("fix.complete").with("package", build.package),
                         installation_of(build));
}

Fix match_steps(const Snapshot& snapshot, const Build& anchor, const Companion& rule) {
    const std::string& companion = rule.package;
    const Python& python = snapshot.python.value();
    Fix fix = uninstall_steps(python, Message("fix.remove-build").with("framework", companion),
                              {companion});
    Message text =
        Message("fix.install-matching").with("package", companion).with("anchor", anchor.package);
    const Strings pins{pin_companion(snapshot, rule, anchor)};
    add_new_steps(fix, install_steps(python, std::move(text), installation_of(anchor, pins)));
    return fix;
}

Fix replace_steps(const Snapshot& snapshot, const Consumer& consumer, const Build& build) {
    const Python& python = snapshot.python.value();
    Strings old = consumer.profile().packages;
    Strings pins;
    for (const auto& rule : companions()) {
        if (rule.anchor == build.package && rule.free_from.known() &&
            python.package(rule.package) != nullptr) {
            old.push_back(rule.package);
            pins.push_back(pin_companion(snapshot, rule, build));
        }
    }
    append(old, wheels_bound_to(snapshot, consumer));
    std::erase_if(old, [&](const std::string& name) { return python.package(name) == nullptr; });

    Fix fix;
    Python target = python;
    Message removal = Message("fix.remove-build").with("framework", consumer.title);
    if (python.externally_managed && consumer.folder.starts_with("/usr/lib")) {
        // pip cannot remove what the distribution installed.
        const std::string venv = snapshot.paths().join(snapshot.system.home, consumer.id + "-venv");
        fix.push_back(
            {Message("fix.make-venv"), Manual{{python.executable, "-m", "venv", venv}, true}});
        target = {.kind = PythonKind::Venv,
                  .executable = venv + "/bin/python",
                  .packages = {{.name = "pip"}}};
    } else if (consumer.from_conda) {
        const std::string& name = consumer.profile().conda_package;
        fix.push_back({removal, Manual{{"conda", "remove", "--prefix", python.prefix,
                                        name.empty() ? consumer.package : name},
                                       true}});
    } else if (!old.empty()) {
        fix = uninstall_steps(python, removal, old);
    }
    Message text = build.cuda.known() ? Message("fix.install-gpu-build")
                                            .with("framework", consumer.title)
                                            .with("version", build.version)
                                            .with("cuda", build.cuda)
                                      : Message("fix.install-cpu-build")
                                            .with("framework", consumer.title)
                                            .with("version", build.version);
    add_new_steps(fix, install_steps(target, std::move(text), installation_of(build, pins)));
    if (!build.needs.empty() || build.needs_fix) {
        fix.push_back({Message("fix.check-again"), Hint{.in_plan = false}});
    }
    return fix;
}

Fix gpu_build_steps(const Snapshot& snapshot, const Consumer& consumer) {
    if (const auto build = pick_gpu_build(snapshot, consumer, AllowedChanges::None)) {
        return replace_steps(snapshot, consumer, *build);
    }
    if (const auto build = pick_gpu_build(snapshot, consumer, AllowedChanges::Driver)) {
        Fix fix = driver_steps(snapshot, minimum_driver_for(build->cuda, snapshot.system.os));
        append(fix, replace_steps(snapshot, consumer, *build));
        return fix;
    }
    if (const auto build = pick_gpu_build(snapshot, consumer, AllowedChanges::DriverAndPython)) {
        return {{Message("fix.other-python")
                     .with("first", build->first_python)
                     .with("last", build->last_python)
                     .with("arguments", join(installation_of(*build).arguments(), " "))}};
    }
    return {};
}

Fix cpu_build_steps(const Snapshot& snapshot, const Consumer& consumer) {
    if (const auto build = pick_cpu_build(snapshot, consumer)) {
        return replace_steps(snapshot, consumer, *build);
    }
    return {consumer.profile().has_cpu_builds
                ? FixStep{Message("fix.any-cpu-build").with("framework", consumer.title)}
                : choose_build_step(snapshot, consumer)};
}

FixStep choose_build_step(const Snapshot& snapshot, const Consumer& consumer) {
    if (consumer.is_native()) {
        return {Message("fix.rebuild").with("program", consumer.title)};
    }
    Version first_cuda;
    for (const Gpu* gpu : snapshot.gpus_in_use()) {
        first_cuda = std::max(first_cuda, newest_generation_of(*gpu).first_cuda);
    }
    const std::string& page = consumer.profile().page;
    if (!first_cuda.known()) {
        return {Message("fix.choose-newest-build").with("page", page)};
    }
    return {Message("fix.choose-build").with("cuda", first_cuda).with("page", page)};
}

Fix as_alternative(Fix fix) {
    for (auto& step : fix) {
        step.alternative = true;
    }
    return fix;
}

void add_new_steps(Fix& fix, Fix steps) {
    for (auto& step : steps) {
        add_once(fix, std::move(step));
    }
}

} // namespace cudoctor
