#include <algorithm>

#include "base/lists.hpp"
#include "fit/gpu.hpp"
#include "model/describe.hpp"
#include "rules/machine/requirements.hpp"
#include "rules/rules.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

using Basis = GpuVerdict::Basis;

Evidence describe_listed(GpuPart part) {
    part.from_table = false;
    part.decisive = true;
    return because(
        Message("gpu.listed").with("ranges", describe_ranges(gpu_ranges({.parts = {part}}))));
}

std::vector<Evidence> gather_evidence(const Requirements& requirements, const Gpu& gpu,
                                      const GpuVerdict& verdict) {
    std::vector<Evidence> evidence{found(describe_gpu(gpu))};
    const GpuPart* const read = find_first(requirements.parts, [](const GpuPart& part) {
        return !part.from_table && !part.code.targets.empty();
    });
    if (requirements.ranges) {
        evidence.push_back(needs(describe_ranges(*requirements.ranges)));
    } else if (verdict.part != nullptr && verdict.part->from_table) {
        evidence.push_back(describe_listed(*verdict.part));
    } else if (verdict.basis == Basis::Floor) {
        evidence.push_back(needs(Message("gpu.floor").with("capability", verdict.part->oldest)));
    } else if (read != nullptr) {
        evidence.push_back(describe_code((verdict.part != nullptr ? verdict.part : read)->code));
    }
    const Version& cuda = requirements.cuda;
    const Generation& generation = generation_of(gpu.capabilities.back());
    if (generation.last_cuda.known() && cuda > generation.last_cuda) {
        evidence.push_back(because(Message("gpu.last-cuda")
                                       .with("generation", generation.name)
                                       .with("last", generation.last_cuda)
                                       .with("cuda", cuda)));
    } else if (cuda.known() && cuda < generation.first_cuda.first(cuda.size())) {
        evidence.push_back(because(Message("gpu.first-cuda")
                                       .with("generation", generation.name)
                                       .with("first", generation.first_cuda)
                                       .with("cuda", cuda)));
    }
    return evidence;
}

Message state_the_misfit(const GpuVerdict& verdict, const Gpu& gpu, const std::string& title) {
    if (verdict.fit == CodeFit::Ptx) {
        return verdict.basis == Basis::FirstCuda
                   ? Message("gpu.perhaps-ptx").with("gpu", gpu.name).with("framework", title)
                   : Message("gpu.only-ptx").with("gpu", gpu.name).with("framework", title);
    }
    if (!verdict.certain && verdict.part->from_table) {
        return Message("gpu.not-listed").with("gpu", gpu.name).with("framework", title);
    }
    if (!verdict.certain) {
        return verdict.basis == Basis::Floor
                   ? Message("gpu.without-tensorrt").with("gpu", gpu.name).with("framework", title)
                   : Message("gpu.partly-no-code").with("name", title).with("gpu", gpu.name);
    }
    if (verdict.fit == CodeFit::GpuTooNew) {
        return Message("gpu.too-new").with("gpu", gpu.name).with("framework", title);
    }
    const bool in_a_gap =
        verdict.basis == Basis::Code &&
        verdict.part->code.targets.front().capability() < gpu.capabilities.front();
    return in_a_gap ? Message("gpu.left-out").with("gpu", gpu.name).with("framework", title)
                    : Message("gpu.too-old").with("gpu", gpu.name).with("framework", title);
}

/// Another GPU runs this build, so the fix only hides the GPUs that cannot.
void narrow_to_one_gpu(const Machine& machine, const Requirements& requirements, Finding& finding) {
    Strings usable;
    for (std::size_t index = 0; index < machine.gpus.size(); ++index) {
        if (judge_gpu(requirements, machine.gpus[index]).fits()) {
            usable.push_back(std::to_string(index));
        }
    }
    finding.severity = Severity::Warning;
    finding.evidence.push_back(because(Message("gpu.only-this-one")));
    finding.fix = {
        {Message("fix.select-gpus"),
         ChangeVariable{ChangeVariable::How::Set, "CUDA_VISIBLE_DEVICES", join(usable, ",")}}};
}

} // namespace

std::optional<Finding> check_gpu_architecture(const Machine& machine,
                                              const Requirements& requirements,
                                              const std::string& title) {
    const auto gpus = machine.gpus_in_use();
    const auto fits = [&](const Gpu* gpu) { return judge_gpu(requirements, *gpu).fits(); };
    const auto unfit = std::ranges::find_if_not(gpus, fits);
    if (!requirements.uses_gpu || unfit == gpus.end()) {
        return std::nullopt;
    }
    const Gpu& gpu = **unfit;
    const GpuVerdict verdict = judge_gpu(requirements, gpu);
    Finding finding{.code = verdict.fit == CodeFit::GpuTooOld ? Code::GpuTooOld : Code::GpuTooNew,
                    .severity = verdict.fails() ? Severity::Error : Severity::Warning,
                    .subject = gpu.name,
                    .message = state_the_misfit(verdict, gpu, title),
                    .evidence = gather_evidence(requirements, gpu, verdict)};
    if (std::ranges::any_of(gpus, fits)) {
        narrow_to_one_gpu(machine, requirements, finding);
    }
    return finding;
}

Findings combine_gpu_and_driver(std::optional<Finding> gpu, std::optional<Finding> driver) {
    if (gpu && gpu->severity == Severity::Error && driver) {
        add_consequence(*gpu, *std::exchange(driver, std::nullopt));
    }
    Findings findings;
    add(findings, std::move(gpu));
    add(findings, std::move(driver));
    return findings;
}

} // namespace cudoctor
