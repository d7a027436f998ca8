#include "collect/files/inspect.hpp"

#include "cli/commands.hpp"
#include "cli/machine.hpp"
#include "cli/progress_bar.hpp"
#include "os/console.hpp"
#include "render/inspection.hpp"
#include "rules/files/rules.hpp"

namespace cudoctor {
namespace {

Result<TargetMachine, Message> machine_for(const Host& host, const Options& options) {
    auto snapshot = machine_to_fit(host, options);
    if (!snapshot) {
        return snapshot.error();
    }
    const MachineFlags& flags = options.machine;
    const bool gpus_known = flags.gpu || !flags.os || !options.collect.target.empty();
    const bool lacks_gpu = gpus_known && snapshot->gpus.empty() && !flags.driver;
    return TargetMachine{std::move(*snapshot), lacks_gpu};
}

Result<Inspection, Message> inspect_with_progress(const Host& host, const Options& options) {
    ProgressBar bar;
    const Progress progress = bar.callback();
    auto inspection = options.pip_cache ? inspect_pip_caches(host, options.items, progress)
                                        : inspect_items(host, options.items, progress);
    bar.erase();
    return inspection;
}

} // namespace

ExitStatus run_inspect(const Host& host, const Options& options, const TextStyle& style) {
    const auto machine = machine_for(host, options);
    if (!machine) {
        return refuse(machine.error(), options);
    }
    const auto inspection = inspect_with_progress(host, options);
    if (!inspection) {
        return refuse(inspection.error(), options);
    }
    const Assessment assessment = assess(*inspection, *machine);
    write_text(Stream::Output,
               options.json ? render_inspection_json(*inspection, machine->snapshot.system,
                                                     assessment, options.language)
                            : render_inspection_text(*inspection, *machine, assessment, style));
    return status_of(assessment.findings);
}

} // namespace cudoctor
