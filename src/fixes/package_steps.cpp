#include "fixes/package_steps.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "fixes/machine_steps.hpp"
#include "solver/builds.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

using Purpose = RunProgram::Purpose;

Fix pip_steps(const Python& python, Message text, const std::string& verb,
              const Strings& arguments) {
    Fix fix;
    Strings command{python.executable, "-m", "pip", verb};
    if (python.package("pip") == nullptr && python.kind == PythonKind::Uv) {
        command = {"uv", "pip", verb, "--python", python.executable};
    } else if (verb == "uninstall") {
        command.emplace_back("-y");
    }
    if (python.package("pip") == nullptr && command.front() != "uv" && !python.is_store_app) {
        const bool has_ensurepip =
            python.kind != PythonKind::Embedded && !python.externally_managed;
        fix.push_back(has_ensurepip ? FixStep{Message("fix.ensure-pip"),
                                              RunProgram{{python.executable, "-m", "ensurepip"},
                                                         Purpose::Preparation}}
                                    : FixStep{Message("fix.get-pip")});
    }
    if (python.externally_managed && !contains(arguments, "--target")) {
        // The framework got in here with this option, and pip will not touch it without.
        command.emplace_back("--break-system-packages");
    }
    append(command, arguments);
    fix.push_back({std::move(text), RunProgram{std::move(command),
                                               verb == "install" ? Purpose::InstallPackages
                                                                 : Purpose::RemovePackages,
                                               arguments}});
    return fix;
}

Strings pip_arguments(const Build& build, const Strings& companions = {}) {
    Strings arguments{build.pin()};
    append(arguments, companions);
    append(arguments, build.pins);
    append(arguments, build.options);
    return arguments;
}

Strings installed_among(const Python& python, Strings names) {
    std::erase_if(names, [&](const std::string& name) { return python.package(name) == nullptr; });
    return names;
}

/// The wheels of two CUDA majors share their files, so the old build's must go with it.
Strings wheels_bound_to(const Snapshot& snapshot, const Framework& framework) {
    Strings wheels;
    for (const auto& requirement : framework.requirements) {
        const bool shared = std::ranges::any_of(snapshot.frameworks, [&](const Framework& other) {
            return &other != &framework &&
                   std::ranges::any_of(other.requirements, [&](const Requirement& r) {
                       return r.package == requirement.package;
                   });
        });
        if (!shared && has_text(requirement.package, "-cu1")) {
            wheels.push_back(requirement.package);
        }
    }
    return wheels;
}

} // namespace

Fix install_steps(const Python& python, Message text, const Strings& arguments) {
    return pip_steps(python, std::move(text), "install", arguments);
}

Fix uninstall_steps(const Python& python, Message text, const Strings& packages) {
    return pip_steps(python, std::move(text), "uninstall", packages);
}

Fix reinstall_steps(const Snapshot& snapshot, const Build& build) {
    Strings arguments{"--force-reinstall", "--no-deps"};
    append(arguments, pip_arguments(build));
    return install_steps(snapshot.python.value(),
                         Message("fix.reinstall").with("package", build.package), arguments);
}

Fix complete_steps(const Snapshot& snapshot, const Build& build) {
    return install_steps(snapshot.python.value(),
                         Message("fix.complete").with("package", build.package),
                         pip_arguments(build));
}

Fix match_steps(const Snapshot& snapshot, const Build& anchor, const Companion& rule) {
    const std::string& companion = rule.package;
    const Python& python = snapshot.python.value();
    Fix fix = uninstall_steps(python, Message("fix.remove-build").with("framework", companion),
                              {companion});
    for (auto& step :
         install_steps(python,
                       Message("fix.install-matching")
                           .with("package", companion)
                           .with("anchor", anchor.package),
                       pip_arguments(anchor, {pin_companion(snapshot, rule, anchor)}))) {
        add_once(fix, std::move(step));
    }
    return fix;
}

Fix replace_steps(const Snapshot& snapshot, const Framework& framework, const Build& build) {
    const Python& python = snapshot.python.value();
    const bool torch = framework.id == FrameworkId::Torch;
    Strings old = framework.profile().packages;
    Strings pins;
    for (const auto& rule : companions()) {
        if (rule.anchor == build.package && rule.free_from.known() &&
            python.package(rule.package) != nullptr) {
            old.push_back(rule.package);
            pins.push_back(pin_companion(snapshot, rule, build));
        }
    }
    append(old, wheels_bound_to(snapshot, framework));
    old = installed_among(python, old);

    Fix fix;
    Python target = python;
    Message removal = Message("fix.remove-build").with("framework", framework.title);
    if (python.externally_managed && framework.folder.starts_with("/usr/lib")) {
        // pip cannot remove what the distribution installed.
        const std::string venv = snapshot.paths().join(
            snapshot.system.home, std::string(name_of(framework.id)) + "-venv");
        fix.push_back(
            {Message("fix.make-venv"), RunProgram{{python.executable, "-m", "venv", venv}}});
        target = {.kind = PythonKind::Venv,
                  .executable = venv + "/bin/python",
                  .packages = {{.name = "pip"}}};
    } else if (framework.from_conda) {
        fix.push_back({removal, RunProgram{{"conda", "remove", "--prefix", python.prefix,
                                            torch ? "pytorch" : framework.package}}});
    } else if (!old.empty()) {
        fix = uninstall_steps(python, removal, old);
    }
    Message text = build.cuda.known() ? Message("fix.install-gpu-build")
                                            .with("framework", framework.title)
                                            .with("version", build.version)
                                            .with("cuda", build.cuda)
                                      : Message("fix.install-cpu-build")
                                            .with("framework", framework.title)
                                            .with("version", build.version);
    for (auto& step : install_steps(target, std::move(text), pip_arguments(build, pins))) {
        add_once(fix, std::move(step));
    }
    if (!build.needs.empty()) {
        fix.push_back({Message("fix.check-again")});
    }
    return fix;
}

Fix gpu_build_steps(const Snapshot& snapshot, const Framework& framework) {
    if (const auto build = pick_gpu_build(snapshot, framework, AllowedChanges::None)) {
        return replace_steps(snapshot, framework, *build);
    }
    if (const auto build = pick_gpu_build(snapshot, framework, AllowedChanges::Driver)) {
        Fix fix = driver_steps(snapshot, minimum_driver_for(build->cuda, snapshot.system.os));
        append(fix, replace_steps(snapshot, framework, *build));
        return fix;
    }
    if (const auto build = pick_gpu_build(snapshot, framework, AllowedChanges::DriverAndPython)) {
        return {{Message("fix.other-python")
                     .with("first", build->first_python)
                     .with("last", build->last_python)
                     .with("arguments", join(pip_arguments(*build), " "))}};
    }
    return {};
}

Fix cpu_build_steps(const Snapshot& snapshot, const Framework& framework) {
    const bool has_cpu_builds =
        framework.id == FrameworkId::Paddle || framework.id == FrameworkId::Torch;
    const auto build = pick_cpu_build(snapshot, framework);
    if (!build && !has_cpu_builds) {
        return {choose_build_step(snapshot, framework)};
    }
    return build ? replace_steps(snapshot, framework, *build)
                 : Fix{{Message("fix.any-cpu-build").with("framework", framework.title)}};
}

FixStep choose_build_step(const Snapshot& snapshot, const Framework& framework) {
    if (framework.id == FrameworkId::Native) {
        return {Message("fix.rebuild").with("program", framework.title)};
    }
    Version first_cuda;
    for (const Gpu* gpu : gpus_in_use(snapshot)) {
        if (!gpu->capabilities.empty()) {
            first_cuda = std::max(first_cuda, generation_of(gpu->capabilities.back()).first_cuda);
        }
    }
    const std::string& page = framework.profile().page;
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

} // namespace cudoctor
