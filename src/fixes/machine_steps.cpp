#include "fixes/machine_steps.hpp"

#include <ranges>

#include "base/lists.hpp"
#include "fit/gpu.hpp"
#include "tables/downloads.hpp"

namespace cudoctor {

Fix driver_steps(const Machine& machine, const Version& minimum) {
    Version last_branch;
    ModuleKind kind = ModuleKind::Unknown;
    for (const auto& gpu : machine.gpus) {
        kind = kind == ModuleKind::Unknown ? newest_generation_of(gpu).module_kind : kind;
        const Version last = newest_generation_of(gpu).last_driver;
        if (last.known() && (!last_branch.known() || last < last_branch)) {
            last_branch = last;
        }
    }
    const System& system = machine.system;
    Message which = minimum.known() ? Message("fix.driver-at-least").with("version", minimum)
                                    : Message("fix.driver-current");
    if (last_branch.known()) {
        which = Message("fix.driver-last-branch").with("branch", last_branch);
    }
    if (system.wsl) {
        return {{Message("fix.driver-wsl").with("which", which)}};
    }
    if (system.os == Os::Windows) {
        return {{Message("fix.driver-windows").with("which", which)}};
    }
    Fix steps{{system.container ? Message("fix.driver-container").with("which", which)
                                : Message("fix.driver-linux").with("which", which)}};
    if (kind != ModuleKind::Unknown) {
        steps.push_back({kind == ModuleKind::Open ? Message("fix.open-modules")
                                                  : Message("fix.closed-modules")});
    }
    return steps;
}

FixStep choose_toolkit_step(const Snapshot& snapshot, const Version& cuda) {
    const std::string name = snapshot.system.os == Os::Windows ? "CUDA_PATH" : "CUDA_HOME";
    const Variable* const present = snapshot.system.variable(name);
    for (const auto& toolkit : snapshot.toolkits | std::views::reverse) {
        if (toolkit.version.major() == cuda.major() &&
            snapshot.toolkit_holding(toolkit.folder) != nullptr &&
            (present == nullptr || !snapshot.paths().same(present->value, toolkit.folder))) {
            return {Message("fix.use-toolkit").with("name", name).with("version", toolkit.version),
                    ChangeVariable{ChangeVariable::How::Set, name, toolkit.folder}};
        }
    }
    return install_toolkit_step(cuda, snapshot.python ? snapshot.python->executable : "");
}

FixStep install_toolkit_step(const Version& cuda, const std::string& python) {
    if (cuda.known() && cuda < first_toolkit_in_archives().first(cuda.size())) {
        return {Message("fix.download-toolkit").with("cuda", cuda)};
    }
    Strings command{"cudoctor", "install", cuda.known() ? "cuda@" + cuda.first(2).text() : "cuda"};
    if (!python.empty()) {
        // The wheels are less than half as large as the archives, which hold static libraries too.
        append(command,
               cuda.major() >= first_toolkit_in_wheels().major() ? Strings{"--pip"} : Strings());
        append(command, {"--for", python});
    }
    return {Message("fix.install-toolkit"), Manual{command}};
}

FixStep unset_step(const Variable& variable) {
    return {Message("fix.unset").with("name", variable.name),
            ChangeVariable{ChangeVariable::How::Unset, variable.name}};
}

std::optional<FixStep> remove_from_library_path(const Snapshot& snapshot, const Strings& folders) {
    const Paths paths = snapshot.paths();
    Strings entries = snapshot.system.library_path();
    const auto removed = std::erase_if(entries, [&](const std::string& entry) {
        return paths.is_among(paths.absolute(entry, snapshot.system.current_folder), folders);
    });
    if (removed == 0) {
        return std::nullopt;
    }
    const std::string name(snapshot.system.library_path_name());
    const std::string rest = paths.join_list(entries);
    return FixStep{
        Message("fix.leave-path").with("folders", folders).with("variable", name),
        ChangeVariable{rest.empty() ? ChangeVariable::How::Unset : ChangeVariable::How::Set, name,
                       rest}};
}

FixStep prepend_to_library_path(const Snapshot& snapshot, const Strings& folders) {
    return {snapshot.system.os == Os::Windows ? Message("fix.prepend-path")
                                              : Message("fix.prepend-ld-library-path"),
            ChangeVariable{ChangeVariable::How::Prepend,
                           std::string(snapshot.system.library_path_name()),
                           snapshot.paths().join_list(folders)}};
}

} // namespace cudoctor
