#include <algorithm>

#include "fixes/machine_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"
#include "tables/gpus.hpp"

namespace cudoctor {

Findings check_gpu_visibility(const Snapshot& snapshot) {
    const Variable* const list = snapshot.system.variable("CUDA_VISIBLE_DEVICES");
    if (list == nullptr || snapshot.gpus.empty() ||
        std::ranges::any_of(snapshot.gpus, &Gpu::visible) ||
        (!snapshot.consumers.empty() && !snapshot.has_cuda_build())) {
        return {};
    }
    // Users set an empty value or -1 on purpose, to run on the CPU.
    const bool deliberate = trim(list->value).empty() || trim(list->value) == "-1";
    Finding finding{.code = Code::GpuNotVisible,
                    .severity = deliberate ? Severity::Warning : Severity::Error,
                    .subject = list->name,
                    .message = Message("gpu.hidden").with("value", list->value),
                    .fix = {unset_step(*list)}};
    for (std::size_t index = 0; index < snapshot.gpus.size(); ++index) {
        finding.evidence.push_back(found(Message("gpu.numbered")
                                             .with("index", std::to_string(index))
                                             .with("name", snapshot.gpus[index].name)));
    }
    if (has_text(list->value, "\"") || has_text(list->value, "'")) {
        finding.evidence.push_back(because(Message("gpu.quotes-count")));
    } else if (Version::parse(list->value).known() &&
               std::ranges::any_of(snapshot.adapters,
                                   [](const Adapter& a) { return a.vendor != nvidia_vendor_id; })) {
        finding.evidence.push_back(because(Message("gpu.others-not-numbered")));
    }
    return {finding};
}

} // namespace cudoctor
