#include "apply/owners/owner.hpp"

#include <algorithm>
#include <map>

#include "apply/owners/uv_project.hpp"
#include "apply/packages/staging.hpp"
#include "base/lists.hpp"
#include "collect/locate/folders.hpp"
#include "collect/locate/locators.hpp"
#include "collect/locate/project.hpp"
#include "collect/python/packages.hpp"
#include "tables/mirrors.hpp"

namespace cudoctor {
namespace {

/// Returns the environment as its project knows it. Without a project it has no owner.
FoundEnvironment find_owner(const Host& host, const Snapshot& snapshot) {
    const std::string& prefix = snapshot.python.value().prefix;
    FoundEnvironment found = identify(host, prefix).value_or(FoundEnvironment());
    for (const auto& folder : live_folders(
             host, {snapshot.python_choice.project, found.project, host.facts().current_folder})) {
        for (auto& declared : declared_environments(host, folder)) {
            if (host.paths().same(host.real_path(declared.prefix), host.real_path(prefix))) {
                return std::move(declared);
            }
        }
    }
    // uv also makes plain venvs, which nothing syncs.
    return found.project.empty() || found.manager == Manager::Uv ? FoundEnvironment() : found;
}

bool has_lock(Manager manager) {
    return contains(
        std::vector{Manager::Uv, Manager::Poetry, Manager::Pipenv, Manager::Pixi, Manager::Pdm},
        manager);
}

/// Returns the words before the packages, in the owner's command that adds or removes them.
Strings command_start(const FoundEnvironment& owner, bool adds) {
    const std::string verb = adds ? "add" : "remove";
    switch (owner.manager) {
    case Manager::Poetry:
        return {"poetry", "--directory", owner.project, verb};
    case Manager::Pixi:
        return {"pixi", verb, "--manifest-path", owner.project, "--pypi"};
    case Manager::Pdm:
        return {"pdm", verb, "--project", owner.project};
    default:
        return {"pipenv", adds ? "install" : "uninstall"};
    }
}

/// The owner refuses to remove a package that its project does not name.
Strings removed_from_project(const Host& host, const FoundEnvironment& owner, Strings removed) {
    std::string text;
    for (const std::string_view file : {"pyproject.toml", "Pipfile", "pixi.toml"}) {
        text += read_settings_text(host, host.paths().join(owner.project, file));
    }
    Strings words = split_words(text, " \t\r\n\"'=<>~!;,([");
    std::ranges::transform(words, words.begin(), normal_package_name);
    std::erase_if(removed, [&](const std::string& name) { return !contains(words, name); });
    return removed;
}

Fix steps_for_lock(const Host& host, const FoundEnvironment& owner,
                   const PackageDifference& difference) {
    const Message text = Message("owner.run-this").with("folder", owner.project);
    Fix steps;
    const auto add_command = [&](bool adds, const Strings& words) {
        Strings command = command_start(owner, adds);
        append(command, words);
        append(steps, words.empty() ? Fix() : Fix{{text, Manual{command}}});
    };
    add_command(false, removed_from_project(host, owner, difference.removed));
    std::map<std::string, Strings> by_index;
    for (const auto& package : difference.installed) {
        append(by_index[package.index], package.is_named ? Strings{package.pin()} : Strings());
    }
    for (auto& [index, pins] : by_index) {
        const std::string name =
            std::ranges::find(difference.installed, index, &ChangedPackage::index)->index_name();
        if (!index.empty() && owner.manager == Manager::Poetry) {
            steps.push_back({text, Manual{{"poetry", "--directory", owner.project, "source", "add",
                                           "--priority", "explicit", name, index}}});
            append(pins, {"--source", name});
        } else if (!index.empty() && owner.manager == Manager::Pdm) {
            steps.push_back({Message("owner.add-source").with("name", name).with("url", index)});
        } else if (!index.empty()) {
            append(pins, {"--index", index});
        }
        add_command(true, pins);
    }
    return steps;
}

/// webui installs the pins of its list at each start, and ComfyUI-Manager after each of its
/// installs.
Fix steps_for_launcher(const Host& host, const FoundEnvironment& owner,
                       const PackageDifference& difference) {
    Fix steps;
    Strings pins;
    for (const auto& package : difference.installed) {
        append(pins, package.is_named ? Strings{package.pin()} : Strings());
    }
    for (const auto& folder :
         live_folders(host, {owner.project, host.paths().join(owner.project, "webui"),
                             host.paths().join(owner.project, "ComfyUI")})) {
        for (const std::string_view list :
             {"requirements_versions.txt", "user/__manager/pip_auto_fix.list",
              "user/default/ComfyUI-Manager/pip_auto_fix.list"}) {
            const std::string file = host.paths().join(folder, list);
            for (const auto& text : split_lines(read_settings_text(host, file))) {
                const auto line = DependencyLine::parse(trim(before(text, "#")));
                const auto package =
                    std::ranges::find(difference.installed, line ? line->dependency.package : "",
                                      &ChangedPackage::name);
                if (line && package != difference.installed.end() &&
                    !line->dependency.allows(package->version)) {
                    steps.push_back({Message("owner.change-line")
                                         .with("path", file)
                                         .with("line", trim(text))
                                         .with("pin", package->pin())});
                } else if (line && contains(difference.removed, line->dependency.package)) {
                    steps.push_back(
                        {Message("owner.delete-line").with("path", file).with("line", trim(text))});
                }
            }
        }
    }
    if (owner.manager == Manager::StabilityMatrix && !pins.empty()) {
        steps.push_back({Message("owner.add-overrides").with("pins", pins)});
    }
    return steps;
}

bool changes_packages(const Fix& steps) {
    return !actions_of<RemovePackages>(steps).empty() ||
           std::ranges::any_of(
               actions_of<InstallPackages>(steps),
               [](const InstallPackages* install) { return install->target.empty(); });
}

} // namespace

void plan_for_owner(const RepairContext& context, const Snapshot& snapshot, Fix& steps) {
    if (!snapshot.python || !changes_packages(steps)) {
        return;
    }
    const FoundEnvironment owner = find_owner(*context.host, snapshot);
    Fix required = steps;
    std::erase_if(required, [](const FixStep& step) { return step.optional; });
    const bool optional = !changes_packages(required);
    if (owner.manager == Manager::Uv && !find_uv_program(*context.host).empty()) {
        const bool has_mirror = find_mirror_set(context.download.mirror) != nullptr;
        steps.push_back(
            {has_mirror ? Message("owner.will-update-with-mirror").with("folder", owner.project)
                        : Message("owner.will-update").with("folder", owner.project),
             UpdateProject{owner.project}, false, optional});
    } else if (has_lock(owner.manager)) {
        steps.push_back(
            {Message("owner.will-advise").with("owner", Message::of("manager", owner.manager)),
             Hint(), false, optional});
    }
}

Findings keep_for_owner(Transaction& transaction, const Snapshot& before, const Fix& steps) {
    if (!before.python || !changes_packages(steps)) {
        return {};
    }
    const RepairContext& context = transaction.context();
    const Host& host = *context.host;
    Collector collector(host, false);
    const PackageDifference difference = compare_packages(
        before.python->packages, read_packages(collector, before.python->import_path), steps);
    const FoundEnvironment owner = find_owner(host, before);
    if (owner.project.empty() || (difference.installed.empty() && difference.removed.empty())) {
        return {};
    }
    Finding finding{
        .code = Code::RepairNotKept,
        .severity = Severity::Warning,
        .subject = owner.project,
        .message =
            Message("owner.takes-back").with("owner", Message::of("manager", owner.manager))};
    if (owner.manager != Manager::Uv) {
        finding.fix = (has_lock(owner.manager) ? steps_for_lock : steps_for_launcher)(host, owner,
                                                                                      difference);
    } else if (actions_of<UpdateProject>(steps).empty()) {
        for (auto& command : uv_commands(context, owner.project, difference)) {
            finding.fix.push_back({Message("owner.run-this").with("folder", owner.project),
                                   Manual{std::move(command)}});
        }
    } else {
        finding.evidence =
            update_uv_project(transaction, owner.project, *before.python, difference);
        Strings pins;
        for (const auto& package : difference.installed) {
            pins.push_back(package.pin());
        }
        for (const auto& name : difference.removed) {
            pins.push_back("-" + name);
        }
        if (!finding.evidence.empty()) {
            finding.fix = {{Message("owner.edit-project")
                                .with("folder", owner.project)
                                .with("changes", pins)}};
        }
    }
    return finding.fix.empty() ? Findings() : Findings{std::move(finding)};
}

} // namespace cudoctor
