#include "apply/repairs.hpp"

#include <algorithm>
#include <array>

#include "apply/variables/variables.hpp"
#include "base/lists.hpp"
#include "collect/machine/system.hpp"

namespace cudoctor {
namespace {

using How = ChangeVariable::How;
using Purpose = RunProgram::Purpose;

constexpr std::array library_codes{Code::LibraryMissing, Code::LibraryVersionMismatch,
                                   Code::BitnessMismatch, Code::SystemRuntimeTooOld,
                                   Code::VcRuntimeMissing};
/// The fixes of the other codes are choices, such as which GPU to use, or no change to the machine.
constexpr std::array other_codes{
    Code::GpuTooOld,       Code::GpuTooNew,         Code::DriverStubLoaded,
    Code::DriverTooOld,    Code::GpuNotVisible,     Code::WheelIncompatible,
    Code::PackageConflict, Code::PackageIncomplete, Code::CompanionMismatch,
    Code::CpuOnlyBuild,    Code::ArchiveCorrupt,    Code::PythonStoreAlias,
    Code::EnvVarSuspect};

/// Each `take` is false for a step that needs a person.
class Translator {
public:
    Translator(const RepairContext& context, const Snapshot& snapshot, Repair& repair)
        : context_(&context), snapshot_(&snapshot), repair_(&repair) {}

    bool take(const FixStep& step) {
        if (const auto* const run = std::get_if<RunProgram>(&step.action)) {
            return take(*run, step.text);
        }
        if (const auto* const rename = std::get_if<RenameFile>(&step.action)) {
            return take(*rename);
        }
        if (const auto* const change = std::get_if<ChangeVariable>(&step.action)) {
            return take(*change);
        }
        if (step.text.id() == "fix.other-name") {
            show(step.text);
            return true;
        }
        return step.text == Message("fix.check-again") || step.text == Message("fix.alias-off");
    }

private:
    bool narrow() const { return repair_->scope == Scope::Environment; }
    void show(Message text) { add_once(repair_->steps, FixStep{std::move(text)}); }

    bool take(const RunProgram& run, const Message& text) {
        switch (run.purpose) {
        case Purpose::ForTheUser:
            return false;
        case Purpose::Preparation: // It is shown, so that the plan also works when it is typed.
            break;
        case Purpose::InstallPackages:
            repair_->packages.installs.push_back(run.operands);
            break;
        case Purpose::RemovePackages:
            append(repair_->packages.removals, run.operands);
            break;
        case Purpose::InstallArchive:
            repair_->archives.push_back(run.operands);
            break;
        case Purpose::MakeLink:
            repair_->links.emplace_back(run.arguments.back(), run.operands.back());
            break;
        }
        repair_->steps.push_back({text, run});
        return true;
    }

    /// True if only the target can be using the file, as far as its place tells.
    bool is_targets_own(const std::string& path) const {
        const Host& host = *context_->host;
        const Paths paths = host.paths();
        const std::string folder = host.real_path(paths.parent(path));
        if (folder.starts_with("/usr/lib") || // The distribution's.
            (host.is_windows() && paths.is_within(folder, host.facts().windows_folder))) {
            return false;
        }
        if (!snapshot_->python) {
            return !snapshot_->frameworks.empty() &&
                   paths.is_within(folder, host.real_path(snapshot_->frameworks.front().folder));
        }
        // Each venv that is made from a Python loads what lies beside that python.exe.
        const Python& python = *snapshot_->python;
        return paths.is_within(folder, host.real_path(python.prefix)) &&
               (python.kind == PythonKind::Embedded ||
                !paths.same(folder, host.real_path(python.base_prefix)));
    }

    bool take(const RenameFile& rename) {
        // Nothing can use a damaged entry of pip's cache.
        if (repair_->finding.code == Code::ArchiveCorrupt || is_targets_own(rename.from)) {
            repair_->set_aside.push_back(rename.from);
            show(Message("repair.set-aside").with("path", rename.from));
            return true;
        }
        repair_->bypassed.push_back(rename.from);
        show(Message("repair.bypass").with("path", rename.from));
        return narrow();
    }

    bool take(const ChangeVariable& change) {
        if (change.how == How::Prepend || change.name == snapshot_->system.library_path_name()) {
            return take_list(change);
        }
        if (change.how == How::Unset) {
            repair_->variables.unset.push_back(change.name);
            show(Message("repair.unset-for-user").with("name", change.name));
            return is_saved_by_user(*context_, change.name);
        }
        repair_->variables.set.emplace_back(change.name, change.value);
        show(narrow() ? Message("repair.set-in-environment")
                            .with("name", change.name)
                            .with("value", change.value)
                      : Message("repair.set-for-user")
                            .with("name", change.name)
                            .with("value", change.value));
        return names_toolkit(change.name);
    }

    bool take_list(const ChangeVariable& change) {
        const Strings entries = context_->paths().split_list(change.value);
        ListChange& list = repair_->variables.lists.emplace_back(ListChange{change.name});
        if (change.how == How::Prepend) {
            list.front = entries;
            show(narrow() ? Message("repair.load-from").with("folders", entries)
                          : Message("repair.prepend-for-user")
                                .with("name", change.name)
                                .with("folders", entries));
            return true;
        }
        list.dropped = snapshot_->system.library_path();
        std::erase_if(list.dropped,
                      [&](const std::string& entry) { return contains(entries, entry); });
        show(narrow() ? Message("repair.load-past").with("folders", list.dropped)
                      : Message("repair.drop-for-user")
                            .with("name", change.name)
                            .with("folders", list.dropped));
        return true;
    }

    const RepairContext* context_;
    const Snapshot* snapshot_;
    Repair* repair_;
};

/// A Store Python looks at no PATH, and loads only what it may.
bool can_take_a_hook(const RepairContext& context, const Snapshot& snapshot) {
    return snapshot.python && !snapshot.python->is_store_app &&
           context.editor->may_write_in(snapshot.python->site);
}

std::optional<Repair> translate(const RepairContext& context, const Snapshot& snapshot,
                                const Finding& finding, Scope scope, bool alternative) {
    Repair repair{finding, scope};
    Translator translator(context, snapshot, repair);
    for (const auto& step : finding.fix) {
        if (step.alternative == alternative && !translator.take(step)) {
            return std::nullopt;
        }
    }
    repair.variables = merged(repair.variables);
    return repair.steps.empty() ? std::nullopt : std::optional(std::move(repair));
}

} // namespace

std::vector<Repair> repairs_for(const RepairContext& context, const Snapshot& snapshot,
                                const Finding& finding) {
    const bool of_libraries = contains(library_codes, finding.code);
    std::vector<Repair> repairs;
    if (finding.severity == Severity::Note ||
        (!of_libraries && !contains(other_codes, finding.code))) {
        return repairs;
    }
    // The user's variables reach every environment, so they serve only where no hook can.
    const Scope scope = of_libraries && finding.framework && can_take_a_hook(context, snapshot)
                            ? Scope::Environment
                            : Scope::User;
    for (const bool alternative : {false, true}) {
        if (auto repair = translate(context, snapshot, finding, scope, alternative)) {
            repairs.push_back(std::move(*repair));
        }
    }
    return repairs;
}

bool depends_on(const Repair& later, const Repair& earlier, const Snapshot& snapshot) {
    const NamedPackages mine = later.packages.named();
    const NamedPackages theirs = earlier.packages.named();
    const Framework* const framework =
        later.finding.framework ? snapshot.framework(*later.finding.framework) : nullptr;
    const auto is_removed = [&](const std::string& name) { return contains(theirs.removed, name); };
    const auto is_contested = [&](const Requirement& wanted) {
        return is_removed(wanted.package) ||
               std::ranges::any_of(theirs.installed, [&](const Requirement& other) {
                   return other.package == wanted.package && other.specifiers != wanted.specifiers;
               });
    };
    const auto undoes_their_install = [&](const Requirement& other) {
        return contains(mine.removed, other.package);
    };
    return (framework != nullptr && is_removed(framework->package)) ||
           std::ranges::any_of(mine.removed, is_removed) ||
           std::ranges::any_of(mine.installed, is_contested) ||
           std::ranges::any_of(theirs.installed, undoes_their_install);
}

} // namespace cudoctor
