#include <utility>

#include "base/lists.hpp"
#include "rules/files/rules.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

bool can_be_judged(const InspectedFile& file) {
    const BuildFacts& build = file.build;
    return !file.in_pip_cache && (build.os || !build.tags.empty() || build.cuda.known() ||
                                  build.device != Device::Unknown || build.avx);
}

Findings check_fit(const InspectedFile& file, const Snapshot& snapshot) {
    Findings findings = check_file_platform(file, snapshot);
    // A file for another operating system is not meant for this machine's GPU.
    if (!file.build.os || file.build.os == snapshot.system.os) {
        append(findings, check_file_gpu(file, snapshot));
    }
    return findings;
}

} // namespace

Assessment assess(const Inspection& inspection, const TargetMachine& machine) {
    Assessment assessment;
    for (const auto& file : inspection.files) {
        append(assessment.findings, check_file_itself(file));
        if (file.model) {
            append(assessment.findings, check_model_files(*file.model));
            append(assessment.findings, check_model_path(file.path, machine.snapshot.system.os));
        }
        std::optional<bool> fits;
        if (can_be_judged(file)) {
            Findings findings = check_fit(file, machine.snapshot);
            add(findings, check_file_addon(file, inspection.files, machine.snapshot));
            fits = !has_error(findings);
            append(assessment.findings, std::move(findings));
        }
        assessment.fits.push_back(fits);
    }
    append(assessment.findings, check_models_with_sdk(inspection.files));
    append(assessment.findings, check_file_set(inspection.files, machine));
    sort_by_depth(assessment.findings);
    return assessment;
}

} // namespace cudoctor
