#include "apply/repairs.hpp"

#include <algorithm>

#include "apply/variables/variables.hpp"
#include "base/lists.hpp"
#include "collect/machine/system.hpp"
#include "fixes/broken_dependencies.hpp"
#include "model/environments.hpp"

namespace cudoctor {
namespace {

using How = ChangeVariable::How;

/// A rule's steps are written for a user at a terminal. This class makes their file and variable
/// changes permanent and limits them to the target. `take` returns false for a manual-only step.
class Narrowing {
public:
    Narrowing(const RepairContext& context, const Snapshot& snapshot, Repair& repair)
        : context_(&context), snapshot_(&snapshot), repair_(&repair) {}

    bool take(const FixStep& step) {
        if (const auto* const rename = std::get_if<RenameFile>(&step.action)) {
            return take(*rename);
        }
        if (const auto* const change = std::get_if<ChangeVariable>(&step.action)) {
            return change->is_hint || take(*change);
        }
        if (const auto* const hint = std::get_if<Hint>(&step.action);
            hint == nullptr || hint->in_plan) {
            plan(step.text, step.action);
        }
        return true;
    }

private:
    bool has_hook() const { return !repair_->scope.consumer.empty(); }
    void plan(Message text, Action action) {
        add_once(repair_->steps, FixStep{std::move(text), std::move(action), false,
                                         serves_rare_features(*snapshot_, repair_->finding)});
    }

    /// True if the file's location shows that only the target can be using it.
    bool is_targets_own(const std::string& path) const {
        const Host& host = *context_->host;
        const Paths paths = host.paths();
        const std::string folder = host.real_path(paths.parent(path));
        if (folder.starts_with("/usr/lib") || // These files belong to the distribution.
            (host.is_windows() && paths.is_within(folder, host.facts().windows_folder))) {
            return false;
        }
        if (!snapshot_->python) {
            return !snapshot_->consumers.empty() &&
                   paths.is_within(folder, host.real_path(snapshot_->consumers.front().folder));
        }
        // Every venv created from a Python loads the DLLs beside that python.exe.
        const Python& python = *snapshot_->python;
        return paths.is_within(folder, host.real_path(python.prefix)) &&
               (python.kind == PythonKind::Embedded ||
                !paths.same(folder, host.real_path(python.base_prefix)));
    }

    bool take(const RenameFile& rename) {
        // Nothing can use a damaged entry of pip's cache.
        if (repair_->finding.code == Code::ArchiveCorrupt || is_targets_own(rename.from)) {
            plan(Message("repair.set-aside").with("path", rename.from), SetAside{rename.from});
            return true;
        }
        plan(Message("repair.bypass").with("path", rename.from), BypassCopy{rename.from});
        return has_hook();
    }

    bool take(const ChangeVariable& change) {
        const std::string& name = change.name;
        if (change.how == How::Prepend || name == snapshot_->system.library_path_name()) {
            take_list(change);
            return true;
        }
        if (change.how == How::Unset) {
            plan(Message("repair.unset-for-user").with("name", name),
                 VariableChanges{.unset = {name}});
            return is_saved_by_user(*context_, name);
        }
        plan(has_hook()
                 ? Message("repair.set-in-environment")
                       .with("name", name)
                       .with("value", change.value)
                 : Message("repair.set-for-user").with("name", name).with("value", change.value),
             VariableChanges{.set = {{name, change.value}}});
        return names_toolkit(name);
    }

    void take_list(const ChangeVariable& change) {
        const Strings entries = context_->paths().split_list(change.value);
        if (change.how == How::Prepend) {
            plan(has_hook() ? Message("repair.load-from").with("folders", entries)
                            : Message("repair.prepend-for-user")
                                  .with("name", change.name)
                                  .with("folders", entries),
                 VariableChanges{{{change.name, entries}}});
            return;
        }
        Strings dropped = snapshot_->system.library_path();
        std::erase_if(dropped, [&](const std::string& entry) { return contains(entries, entry); });
        plan(has_hook() ? Message("repair.load-past").with("folders", dropped)
                        : Message("repair.drop-for-user")
                              .with("name", change.name)
                              .with("folders", dropped),
             VariableChanges{{{change.name, {}, dropped}}});
    }

    const RepairContext* context_;
    const Snapshot* snapshot_;
    Repair* repair_;
};

/// A Microsoft Store Python ignores PATH, and is restricted in what it may load.
bool can_take_a_hook(const RepairContext& context, const Snapshot& snapshot) {
    return snapshot.python && !snapshot.python->is_store_app &&
           context.editor->may_write_in(snapshot.python->site);
}

} // namespace

std::vector<Repair> repairs_for(const RepairContext& context, const Snapshot& snapshot,
                                const Finding& finding) {
    // User variables affect every environment, so they are used only where a hook cannot be.
    const bool by_hook = traits_of(finding.code).repairable == Repairable::ByHook &&
                         can_take_a_hook(context, snapshot);
    const VariableScope scope{
        join({"fix", std::string(name_of(finding.code)), finding.subject}, " "),
        by_hook ? finding.consumer : ""};
    std::vector<Repair> repairs;
    std::vector<Fix> ways{finding.way(false), finding.way(true)};
    append(ways, finding.further_ways);
    for (auto& way : ways) {
        for (auto& step : way) {
            step.alternative = false;
        }
        Repair repair{finding, scope};
        Narrowing narrowing(context, snapshot, repair);
        if (Finding{.code = finding.code, .severity = finding.severity, .fix = way}.is_repairable(
                false) &&
            std::ranges::all_of(way, [&](const FixStep& step) { return narrowing.take(step); })) {
            for (auto& step : repair.steps) {
                step.optional = std::ranges::all_of(way, &FixStep::optional);
            }
            repairs.push_back(std::move(repair));
        }
    }
    return repairs;
}

bool depends_on(const Repair& later, const Repair& earlier, const Snapshot& snapshot) {
    const NamedPackages mine = packages_named_in(later.steps);
    const NamedPackages theirs = packages_named_in(earlier.steps);
    const Consumer* const consumer = snapshot.consumer(later.finding.consumer);
    const auto is_removed = [&](const std::string& name) { return contains(theirs.removed, name); };
    const auto is_contested = [&](const Dependency& wanted) {
        return is_removed(wanted.package) ||
               std::ranges::any_of(theirs.installed, [&](const Dependency& other) {
                   return other.package == wanted.package && other.specifiers != wanted.specifiers;
               });
    };
    const auto undoes_their_install = [&](const Dependency& other) {
        return contains(mine.removed, other.package);
    };
    return (consumer != nullptr && is_removed(consumer->package)) ||
           std::ranges::any_of(mine.removed, is_removed) ||
           std::ranges::any_of(mine.installed, is_contested) ||
           std::ranges::any_of(theirs.installed, undoes_their_install);
}

} // namespace cudoctor
