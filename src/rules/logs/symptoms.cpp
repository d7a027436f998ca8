#include "base/lists.hpp"
#include "fit/driver.hpp"
#include "fit/gpu.hpp"
#include "fixes/system_packages.hpp"
#include "model/code_page.hpp"
#include "model/describe.hpp"
#include "rules/logs/rules.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

/// Returns the CUDA major (before 11, the release) that uses this file name, if only one does.
Version cuda_of_library(const std::string& file, Os os) {
    const Component* const component = component_of(file);
    const LibraryName name = LibraryName::parse(file);
    const auto* stem = find_first(component->stems, [&](const std::string& listed) {
        return equal_ignoring_case(listed, name.stem);
    });
    std::vector<Version> releases;
    for (const Version& cuda : {Version{9, 0}, Version{9, 2}, Version{10, 0}, Version{10, 1},
                                Version{10, 2}, Version{11, 8}, Version{12, 0}, Version{13, 0}}) {
        if (stem != nullptr && equal_ignoring_case(library_file_for_cuda(*stem, cuda, os), file)) {
            releases.push_back(cuda_series(cuda));
        }
    }
    return releases.size() == 1 ? releases.front() : Version();
}

Message supply_step(const std::string& file) {
    const Os os = has_text(file, ".so") ? Os::Linux : Os::Windows;
    const Component* const component = component_of(file);
    const Version number = LibraryName::parse(file).number.first(1);
    if (component == nullptr) {
        if (equal_ignoring_case(file, "zlibwapi.dll")) {
            return Message("log.supply-zlib");
        }
        const auto step = system_package_step({.os = os}, file);
        return step ? step->text : Message("log.supply-other").with("name", file);
    }
    if (component->id == "cudnn" || component->id == "tensorrt") {
        const bool numbered = number.known() && number.major() < 100;
        return Message("log.supply-product")
            .with("product", component->title + (numbered ? " " + number.text() + ".x" : ""));
    }
    const Version cuda = cuda_of_library(file, os);
    return cuda.known() ? Message("log.supply-cuda").with("name", file).with("cuda", cuda)
                        : Message("log.supply-product").with("product", component->title);
}

/// The library's name shows whether the driver, the C++ runtime or a package should supply it.
void judge_absent_library(Finding& finding) {
    const std::string& name = finding.subject;
    if (is_driver_library(name)) {
        finding.code = Code::DriverMissing;
        finding.message = Message("log.driver-library").with("name", name);
        finding.fix = general_fix(Code::DriverMissing);
        finding.fix.push_back({.text = Message("fix.container-gpus"), .alternative = true});
    } else if (is_vc_runtime(name)) {
        finding.code = Code::VcRuntimeMissing;
        finding.message = Message("log.vc-library").with("name", name);
        finding.fix = {{Message("fix.vc-runtime")}};
    } else {
        finding.fix = {{supply_step(name)}, {Message("log.check-there")}};
    }
}

/// Builds have dropped only GPUs up to Volta, so a failing GPU from Turing on must be too new.
void decide_age(Finding& finding, const Snapshot& facts) {
    const auto* gpu = find_first(facts.gpus, [](const Gpu& g) { return !g.capabilities.empty(); });
    if (gpu == nullptr) {
        finding.evidence.push_back(because(Message("log.age-unknown")));
        finding.fix = {{Message("log.build-for-gpu")}};
        return;
    }
    finding.code = gpu->capabilities.back() < Version{7, 5} ? Code::GpuTooOld : Code::GpuTooNew;
    finding.subject = gpu->name;
    finding.evidence.push_back(found(describe_gpu(*gpu)));
}

} // namespace

Fix fix_for_any_build(Code code, const Snapshot& facts) {
    for (const auto& gpu : facts.gpus) {
        const Version last = newest_generation_of(gpu).last_driver;
        if (code == Code::DriverTooOld && last.known()) {
            const Version level = cuda_level_of_driver({last.major() + 9}, facts.system.os);
            FixStep older{
                Message("log.older-build").with("branch", last).with("cuda", cuda_series(level))};
            if (facts.driver.version.major() / 10 >= last.major() / 10) {
                return {older};
            }
            return {{Message("log.last-driver").with("branch", last)}, older};
        }
    }
    return general_fix(code);
}

Finding judge_symptom(const Symptom& symptom, const Snapshot& facts) {
    Finding finding{.code = symptom.code,
                    .severity = symptom.severity,
                    .subject = symptom.library,
                    .message = symptom.message,
                    .fix = symptom.fix};
    for (const auto& quote : symptom.quotes) {
        add_quote(finding, quoted(quote));
    }
    if (symptom.either_age) {
        decide_age(finding, facts);
    }
    if (!finding.fix.empty() || finding.severity == Severity::Note) {
        return finding;
    }
    if (finding.code == Code::LibraryMissing && !symptom.library.empty()) {
        judge_absent_library(finding);
    } else {
        finding.fix = fix_for_any_build(finding.code, facts);
    }
    return finding;
}

} // namespace cudoctor
