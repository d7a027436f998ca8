// Whether a file's GPU code and its CUDA suit the GPU and the driver.
#include <algorithm>

#include "base/lists.hpp"
#include "fixes/machine_steps.hpp"
#include "model/describe.hpp"
#include "rules/files/rules.hpp"
#include "rules/rules.hpp"
#include "tables/cuda.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

struct GpuFit {
    CodeFit fit = CodeFit::Cubin;
    Evidence reason;
    bool by_code = false; ///< And not by the tables.
};

bool is_obsolete(const Version& capability) {
    return capability < minimum_capability_of_cudnn({7, 0});
}

Version floor_of(const BuildFacts& build) {
    const Version release = Version::parse(build.version);
    if (build.product == "tensorrt") {
        return std::max(minimum_capability_of_tensorrt(release), minimum_capability_of_cudnn({7}));
    }
    const Version cudnn = build.product == "cudnn" ? release : build.cudnn;
    const bool uses_cudnn = build.product == "paddle" || build.product == "torch" ||
                            build.product == "tensorflow" || build.product == "onnxruntime";
    return minimum_capability_of_cudnn(uses_cudnn && !cudnn.known() ? Version{7} : cudnn);
}

/// NVIDIA's other libraries keep kernels outside the fatbins: those of cuFFT 11.4 show sm_52 alone.
bool code_tells(const InspectedFile& file) {
    const std::string& product = file.build.product;
    return !file.code.targets.empty() &&
           (find_component(product) == nullptr || product == "cudnn" || product == "tensorrt" ||
            product == "cutensor");
}

GpuFit judge_code(const InspectedFile& file, const Version& capability) {
    const std::string& product = file.build.product;
    GpuCode code = file.code;
    if (product == "tensorrt") { // It refuses a GPU that it does not know.
        std::erase_if(code.targets, [](const GpuTarget& target) { return target.is_ptx; });
    }
    CodeFit fit = code.targets.empty() ? CodeFit::Cubin : judge_targets(code.targets, capability);
    // These are meant to run through their PTX; cuDNN promises that from 9 on.
    const auto framework = parse_enum<FrameworkId>(product);
    const bool ptx_serves =
        framework ? profile_of(*framework).few_kernels
                  : !product.empty() &&
                        (product != "cudnn" || Version::parse(file.build.version).major() >= 9);
    if (fit == CodeFit::Ptx && ptx_serves) {
        fit = CodeFit::Cubin;
    }
    return {fit, describe_code(code), true};
}

GpuFit judge(const InspectedFile& file, const Version& capability) {
    const Version& cuda = file.build.cuda;
    const Generation generation = generation_of(capability);
    if (const Version floor = floor_of(file.build); capability < floor) {
        return {CodeFit::GpuTooOld, needs(Message("inspect.floor").with("capability", floor))};
    }
    if (generation.last_cuda.known() && cuda > generation.last_cuda) {
        return {CodeFit::GpuTooOld, because(Message("gpu.last-cuda")
                                                .with("generation", generation.name)
                                                .with("last", generation.last_cuda)
                                                .with("cuda", cuda))};
    }
    if (code_tells(file)) {
        return judge_code(file, capability);
    }
    // A file that was read and has no GPU code runs wherever its libraries do.
    const bool unread = file.name_only || file.is_broken() ||
                        (file.libraries.empty() && file.kind != FileKind::Wheel);
    if (unread && cuda.known() && cuda < generation.first_cuda.first(cuda.size())) {
        return {CodeFit::Ptx, because(Message("gpu.first-cuda")
                                          .with("generation", generation.name)
                                          .with("first", generation.first_cuda)
                                          .with("cuda", cuda))};
    }
    return {};
}

/// Of other packages we do not know which of their libraries is the one that counts.
bool code_is_decisive(const InspectedFile& file, const Version& capability) {
    if (file.is_binary()) {
        return judge_targets(file.libraries.front().targets, capability) > CodeFit::Ptx;
    }
    return contains(Strings{"paddle", "torch", "tensorflow", "onnxruntime", "cudnn", "tensorrt"},
                    file.build.product);
}

Finding report_gpu(const InspectedFile& file, const Gpu& gpu, const Version& capability,
                   const GpuFit& verdict) {
    Finding finding{.code = verdict.fit == CodeFit::GpuTooOld ? Code::GpuTooOld : Code::GpuTooNew,
                    .subject = file.name,
                    .message =
                        Message("inspect.no-code").with("name", file.name).with("gpu", gpu.name),
                    .evidence = {found(describe_gpu(gpu)), verdict.reason},
                    .fix = other_build_fix(file)};
    if (verdict.fit == CodeFit::Ptx) {
        finding.severity = Severity::Warning;
        finding.message =
            verdict.by_code
                ? Message("gpu.only-ptx").with("gpu", gpu.name).with("framework", file.name)
                : Message("gpu.perhaps-ptx").with("gpu", gpu.name).with("framework", file.name);
    } else if (verdict.by_code && !code_is_decisive(file, capability)) {
        finding.severity = Severity::Warning;
        finding.message =
            Message("inspect.partly-no-code").with("name", file.name).with("gpu", gpu.name);
    }
    if (is_obsolete(capability)) {
        finding.fix = {{Message("inspect.fix-use-cpu")}};
    }
    return finding;
}

/// It is enough that one GPU, as one of the chips that it may be, runs the file.
std::optional<Finding> check_architecture(const InspectedFile& file, const Snapshot& snapshot) {
    std::optional<Finding> mildest;
    for (const auto& gpu : snapshot.gpus) {
        if (gpu.capabilities.empty()) {
            return std::nullopt;
        }
        for (const auto& capability : gpu.capabilities) {
            const GpuFit verdict = judge(file, capability);
            if (verdict.fit == CodeFit::Cubin) {
                return std::nullopt;
            }
            Finding finding = report_gpu(file, gpu, capability, verdict);
            if (!mildest || finding.severity > mildest->severity) {
                mildest = std::move(finding);
            }
        }
    }
    return mildest;
}

template <typename Test>
bool all_gpus(const Snapshot& snapshot, Test test) {
    return !snapshot.gpus.empty() && std::ranges::all_of(snapshot.gpus, [&](const Gpu& gpu) {
        return !gpu.capabilities.empty() && std::ranges::all_of(gpu.capabilities, test);
    });
}

std::optional<Finding> check_driver(const InspectedFile& file, const Snapshot& snapshot) {
    const Driver& driver = snapshot.driver;
    const Version& cuda = file.build.cuda;
    const Os os = snapshot.system.os;
    // A stub, or a driver's files on a machine without a card, report a level too.
    if (snapshot.gpus.empty() ? !driver.level_from_table
                              : snapshot.gpus.front().source == GpuSource::Pci) {
        return std::nullopt;
    }
    // Minor-version compatibility covers cubins only: PTX needs a driver as new as its toolkit.
    const bool ptx_too_new =
        driver.cuda_level.known() && driver.cuda_level < cuda && code_tells(file) &&
        all_gpus(
            snapshot,
            [&](const Version& capability) {
                return judge_targets(file.code.targets, capability) == CodeFit::Ptx;
            });
    if (!ptx_too_new && !driver_is_too_old(driver.version, driver.cuda_level, cuda, os)) {
        return std::nullopt;
    }
    const Version minimum = ptx_too_new ? full_driver_for(cuda, os) : minimum_driver_for(cuda, os);
    Finding finding{
        .code = Code::DriverTooOld,
        .subject = file.name,
        .message = Message("driver.too-old").with("framework", file.name).with("cuda", cuda),
        .evidence = {found(Message("driver.installed").with("driver", describe_driver(driver)))},
        .fix = other_build_fix(file)};
    if (minimum.known()) {
        finding.evidence.push_back(needs(Message("driver.minimum").with("version", minimum)));
    }
    if (ptx_too_new) {
        finding.evidence.push_back(because(Message("driver.ptx-too-new")));
    }
    if (all_gpus(snapshot, [&](const Version& capability) {
            const Version last = generation_of(capability).last_driver;
            return last.known() && last.major() / 10 < minimum.major() / 10;
        })) {
        finding.evidence.push_back(because(Message("driver.none-newer")));
        return finding;
    }
    for (auto& step : driver_steps(snapshot, minimum)) {
        step.alternative = true;
        finding.fix.push_back(std::move(step));
    }
    return finding;
}

Findings check_cpu_build(const InspectedFile& file, const Snapshot& snapshot) {
    // For an older GPU there may be no other build to point at.
    const bool usable_gpu =
        all_gpus(snapshot, [](const Version& capability) { return capability >= Version{7, 0}; });
    if (!usable_gpu || (file.build.product != "paddle" && file.build.product != "torch")) {
        return {};
    }
    return {{.code = Code::CpuOnlyBuild,
             .severity = Severity::Warning,
             .subject = file.name,
             .message = Message("inspect.cpu-only").with("name", file.name),
             .evidence = {found(describe_gpu(snapshot.gpus.front()))},
             .fix = other_build_fix(file)}};
}

/// An archive of NVIDIA's is used with a toolkit, where a wheel brings what it needs.
std::optional<Finding> check_toolkits(const InspectedFile& file, const Snapshot& snapshot) {
    const Version& cuda = file.build.cuda;
    if (file.kind != FileKind::Archive || file.build.product.empty() || !cuda.known() ||
        snapshot.toolkits.empty()) {
        return std::nullopt;
    }
    Finding finding{
        .code = Code::ToolkitMismatch,
        .severity = Severity::Warning,
        .subject = file.name,
        .message =
            Message("inspect.no-toolkit").with("name", file.name).with("major", cuda.major()),
        .fix = other_build_fix(file)};
    for (const auto& toolkit : snapshot.toolkits) {
        if (!toolkit.version.known() || toolkit.version.major() == cuda.major()) {
            return std::nullopt;
        }
        finding.evidence.push_back(found(Message("inspect.toolkit")
                                             .with("version", toolkit.version)
                                             .with("path", toolkit.folder)));
    }
    return finding;
}

} // namespace

Findings check_file_gpu(const InspectedFile& file, const Snapshot& snapshot) {
    if (file.build.device != Device::Cuda) {
        return file.build.device == Device::Cpu ? check_cpu_build(file, snapshot) : Findings();
    }
    auto architecture = check_architecture(file, snapshot);
    auto driver = check_driver(file, snapshot);
    if (architecture && architecture->severity == Severity::Error) {
        if (driver) {
            add_consequence(*architecture, std::move(*driver));
        }
        return {std::move(*architecture)};
    }
    Findings findings;
    for (const auto& finding : {architecture, driver, check_toolkits(file, snapshot)}) {
        if (finding) {
            findings.push_back(*finding);
        }
    }
    return findings;
}

} // namespace cudoctor
