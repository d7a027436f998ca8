#include "apply/nvidia/load_proof.hpp"

#include <algorithm>

#include "apply/variables/variables.hpp"
#include "base/lists.hpp"
#include "collect/deep/child_report.hpp"
#include "collect/deep/deep.hpp"
#include "collect/deep/probes.hpp"
#include "loader/image_store.hpp"
#include "model/describe.hpp"

namespace cudoctor {
namespace {

/// Windows does not say which dependency is missing, so this function checks the imports.
Finding describe_failure(const Host& host, const DeepStep& step, const Strings& imports,
                         const Strings& folders) {
    Finding finding{.code = Code::RunFailed,
                    .subject = host.paths().name(step.subject),
                    .message = Message("install.does-not-load").with("path", step.subject),
                    .evidence = {found(step.detail.empty() ? describe_outcome(step)
                                                           : Message::verbatim(step.detail))},
                    .fix = {{Message("install.see-deps"),
                             Manual{{"cudoctor", "deps", step.subject, "--missing"}}}}};
    for (const auto& name : host.is_windows() ? imports : Strings()) {
        const bool near = std::ranges::any_of(folders, [&](const std::string& folder) {
            return host.is_file(host.paths().join(folder, name));
        });
        if (component_of(name) != nullptr && !near && host.find_on_path(name).empty()) {
            finding.evidence.push_back(needs(Message::verbatim(name)));
        }
    }
    return finding;
}

} // namespace

void prove_loading(const RepairContext& context, const Snapshot& snapshot, const Strings& files,
                   Strings folders, Severity severity, RepairReport& report) {
    const Host& host = *context.host;
    const Paths paths = host.paths();
    ImageStore images(host);
    Strings libraries = files;
    std::erase_if(libraries, [&](const std::string& path) {
        return component_of(paths.name(path)) == nullptr ||
               paths.name(paths.parent(path)) == "stubs" || !images.header(path) ||
               images.header(path)->architecture != snapshot.system.architecture;
    });
    Strings own_folders;
    for (const auto& path : libraries) {
        add_once(own_folders, paths.parent(path));
    }
    folders.insert(folders.begin(), own_folders.begin(), own_folders.end());
    const NamedValues environment =
        changed_environment(host, {{{std::string(snapshot.system.library_path_name()), folders}}});
    for (const auto& path : libraries) {
        DeepStep step{.kind = DeepStepKind::Library, .subject = path};
        read_child_report(
            host.run({{host.facts().own_program, std::string(library_probe_flag), path},
                      DeepOptions().time_limit,
                      environment}),
            step);
        const Strings& imports = images.header(path)->imports;
        const bool wants_driver =
            std::ranges::any_of(imports, is_driver_library) || has_text(step.detail, "libcuda.so");
        // A failure with a code means that the library loaded, and only a call into it failed.
        if (step.outcome == DeepOutcome::Passed ||
            (step.outcome == DeepOutcome::Failed && step.code != 0 && step.detail.empty())) {
            report.loaded.push_back({path, step.version});
        } else if (wants_driver && snapshot.driver.cuda.outcome != ProbeOutcome::Answered) {
            report.notes.push_back(Message("install.needs-driver").with("name", paths.name(path)));
        } else {
            report.findings.push_back(describe_failure(host, step, imports, folders));
            report.findings.back().severity = severity;
        }
    }
}

} // namespace cudoctor
