#include "fixes/plan_steps.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "fit/driver.hpp"
#include "fixes/addon_wheels.hpp"
#include "fixes/machine_steps.hpp"
#include "fixes/package_steps.hpp"
#include "solver/pins.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

/// These packages must go, or pip would keep a same-version build or mix two packages' files.
Strings packages_in_the_way(const PackagePlan& plan, const Snapshot& machine) {
    Strings names;
    for (const Build* build : plan.builds) {
        const Build& source = variant_of(*build, plan.builds);
        const Consumer* const installed = machine.consumer(source.product->framework);
        if (installed == nullptr || source.product->framework.empty() ||
            (installed->package == source.package && installed->cuda == source.cuda)) {
            continue;
        }
        for (const auto& name :
             &source == build ? installed->profile().packages : Strings{build->package}) {
            if (machine.python->package(name) != nullptr) {
                names.push_back(name);
            }
        }
    }
    return names;
}

Python target_python(const PackagePlan& plan, const Snapshot& machine, PlanFormat format,
                     Fix& steps) {
    Python python =
        machine.python.value_or(Python{.executable = "python", .packages = {{.name = "pip"}}});
    if (!machine.python && plan.python.known()) {
        steps.push_back({Message("plan.use-python").with("version", plan.python)});
    } else if (python.externally_managed) {
        steps.push_back(
            {Message("fix.make-venv"), Manual{{python.executable, "-m", "venv", ".venv"}}});
        python = {.executable = ".venv/bin/python", .packages = {{.name = "pip"}}};
    }
    if (format == PlanFormat::Uv) {
        python.kind = PythonKind::Uv;
        std::erase_if(python.packages,
                      [](const Package& package) { return package.name == "pip"; });
    }
    return python;
}

void add_library_steps(const Build& build, const PackagePlan& plan, const MachineFacts& site,
                       Fix& steps) {
    const bool toolkit = contains(build.needs, "toolkit");
    if (toolkit) {
        add_once(steps, install_toolkit_step(build.cuda));
    }
    if (build.needs_fix) {
        add_once(steps, FixStep{Message("plan.then-check").with("product", build.product->title)});
    }
    if (build.needs.empty()) {
        return;
    }
    if (const Build* const lender = toolkit ? nullptr : find_lender(build, plan.builds)) {
        add_once(steps, FixStep{Message("plan.import-first")
                                    .with("module", profile_of(lender->product->framework).module)
                                    .with("product", build.product->title)
                                    .with("lender", lender->product->title)});
        return;
    }
    const Strings wheels = wheels_for(build, plan.builds, site);
    const auto pins_cudnn = [](const Build* other) {
        return std::ranges::any_of(other->dependencies, [](const Dependency& r) {
            return r.package.starts_with("nvidia-cudnn");
        });
    };
    if (contains(build.needs, "cudnn") && !has_text(join(wheels, " "), "cudnn") &&
        (toolkit || std::ranges::none_of(plan.builds, pins_cudnn))) {
        add_once(steps, FixStep{Message("fix.download-cudnn")
                                    .with("version", build.cudnn)
                                    .with("major", build.cudnn.major())
                                    .with("cuda", cuda_series(build.cuda))});
    }
    if (!toolkit) {
        add_once(steps, FixStep{Message("plan.then-check").with("product", build.product->title)});
    }
}

AnchorBuild describe_anchor(const Build& anchor, const PackagePlan& plan, const Python& python) {
    const Version release = Version::parse(anchor.version);
    return {release,
            anchor.cuda,
            plan.python,
            anchor.os,
            has_new_cxx_abi(anchor.package, release, anchor.cuda),
            tool_of(python)};
}

/// These add-ons come last, because they are compiled against the installed anchor or chosen by it.
void add_addon_steps(const PackagePlan& plan, const Python& python, Fix& steps) {
    for (const Build* build : plan.builds) {
        const AddOn* const addon = build->is_compiled ? find_addon(build->package) : nullptr;
        if (const Build* const anchor = anchor_in(plan.builds, *build);
            addon != nullptr && anchor != nullptr) {
            add_new_steps(steps, compile_steps(*addon, "==" + build->version, false,
                                               describe_anchor(*anchor, plan, python)));
        }
    }
    for (const auto& other : plan.others) {
        const AddOn* const addon = find_addon(other.dependency.package);
        const Build* const anchor =
            addon != nullptr && !addon->on_pypi ? build_of(addon->anchor, plan.builds) : nullptr;
        if (anchor == nullptr) {
            continue;
        }
        const AnchorBuild target = describe_anchor(*anchor, plan, python);
        const std::string& wanted = other.dependency.specifiers;
        add_new_steps(steps, new_addon_steps(*addon, wanted, target));
    }
}

void add_sdk_steps(const Build& build, Fix& steps) {
    Strings install{"cudoctor", "install", build.product->id + "@" + build.version};
    append(install, build.cuda.known() ? Strings{"--cuda", build.cuda.text()} : Strings());
    steps.push_back({Message("plan.download").with("url", build.url), Manual{install}});
    steps.push_back(
        {Message("plan.new-project"),
         Manual{{"cudoctor", "new", "demo", "--sdk", sdk_folder_name(build), "--model", "MODEL"}}});
    if (build.cuda.known()) {
        steps.push_back({Message("plan.fix-project")
                             .with("cudnn", build.cudnn)
                             .with("tensorrt", build.tensorrt),
                         Manual{{"cudoctor", "fix", "demo"}}});
    }
}

void add_advice(const PackagePlan& plan, Os os, Fix& steps) {
    for (const Build* build : plan.builds) {
        for (const auto& advice : build->product->advice) {
            const auto is_beside = [&](const Build* other) {
                return other->product->id == advice.beside && other->cuda.known();
            };
            if (advice.os.value_or(os) == os &&
                (advice.beside.empty() || std::ranges::any_of(plan.builds, is_beside))) {
                steps.push_back({advice.text});
            }
        }
    }
}

} // namespace

std::string sdk_folder_name(const Build& build) {
    return build.product->id + "-" + build.version +
           (build.cuda.known() ? "-cuda" + build.cuda.text() : "-cpu");
}

Fix plan_steps(const PackagePlan& plan, const Snapshot& machine, PlanFormat format) {
    const MachineFacts site = facts_of(machine);
    Fix steps;
    if (plan.device == Device::Cuda && !machine.driver.version.known() &&
        !machine.driver.cuda_level.known()) {
        const Build* const newest = *std::ranges::max_element(plan.builds, {}, &Build::cuda);
        const Version first = site.capabilities.empty()
                                  ? Version()
                                  : generation_of(site.capabilities.back()).first_cuda;
        const Os os = machine.system.wsl ? Os::Windows : site.os;
        steps = driver_steps(
            machine, std::max(minimum_driver_for(newest->cuda, os), full_driver_for(first, os)));
    }
    if (const auto installs = installations_for(plan, site); !installs.empty()) {
        const Python python = target_python(plan, machine, format, steps);
        const Strings old = machine.python && !machine.python->externally_managed
                                ? packages_in_the_way(plan, machine)
                                : Strings();
        if (!old.empty()) {
            append(steps, uninstall_steps(python, Message("plan.remove"), old));
        }
        for (const auto& install : installs) {
            add_new_steps(steps, install_steps(python, Message("plan.install"), install));
        }
        add_addon_steps(plan, python, steps);
    }
    for (const Build* build : plan.builds) {
        if (!build->url.empty()) {
            add_sdk_steps(*build, steps);
        }
    }
    for (const Build* build : plan.builds) {
        add_library_steps(*build, plan, site, steps);
    }
    add_advice(plan, site.os, steps);
    if (!plan.builds.empty() && site.os == Os::Windows) {
        steps.push_back({Message("plan.vc-runtime")});
    }
    return steps;
}

} // namespace cudoctor
