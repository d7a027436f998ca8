#include <algorithm>

#include "base/lists.hpp"
#include "fit/requirements.hpp"
#include "model/describe.hpp"
#include "rules/logs/rules.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

using Topic = FactSource::Topic;

bool bears_on(const FactSource& source, const Finding& finding, const Snapshot& facts) {
    const bool of_packages =
        finding.code == Code::PackageConflict || finding.code == Code::CompanionMismatch;
    switch (source.topic) {
    case Topic::Gpu:
        return finding.code == Code::GpuTooOld || finding.code == Code::GpuTooNew;
    case Topic::Driver:
        return finding.code == Code::DriverTooOld;
    case Topic::Toolkit:
        return finding.code == Code::ToolkitMismatch;
    case Topic::Build:
        return !of_packages;
    case Topic::Package:
        break;
    }
    const Consumer* const consumer = facts.consumer(finding.consumer);
    return of_packages ? has_text(finding.message.in(Language::English), source.package)
                       : consumer != nullptr && consumer->package == source.package;
}

void cite_sources(Finding& finding, const LogReading& reading) {
    for (const auto& source : reading.sources) {
        if (bears_on(source, finding, reading.facts)) {
            add_quote(finding, quoted(source.quote));
        }
    }
    for (auto& consequence : finding.consequences) {
        cite_sources(consequence, reading);
    }
}

/// A GPU that no framework supports is the cause even where the log names no framework.
std::optional<Finding> check_obsolete_gpu(const LogReading& reading) {
    const Snapshot& facts = reading.facts;
    const bool faulty = std::ranges::any_of(reading.symptoms, [](const Symptom& symptom) {
        return symptom.code == Code::GpuTooOld || contains(symptom.follows, Code::GpuTooOld);
    });
    if (!faulty || !gpus_are_obsolete(facts)) {
        return std::nullopt;
    }
    const Gpu& gpu = facts.gpus.front();
    return Finding{.code = Code::GpuTooOld,
                   .subject = gpu.name,
                   .message = Message("log.obsolete").with("gpu", describe_gpu(gpu)),
                   .evidence = {because(
                       Message("gpu.below-cudnn").with("capability", oldest_usable_capability()))}};
}

} // namespace

Findings judge_facts(const LogReading& reading) {
    Snapshot facts = reading.facts;
    // The fixes use a plain `python`, because the log does not give the interpreter's path.
    Python& python = facts.python ? *facts.python : facts.python.emplace();
    python.executable = "python";
    python.architecture = Architecture::X64;
    python.packages.push_back({.name = "pip"});
    for (const auto& consumer : facts.consumers) {
        if (python.package(consumer.package) == nullptr) {
            python.packages.push_back({.name = consumer.package, .site = "?"});
        }
    }
    const bool knows_builds = reading.os_known && python.version.known();
    Findings findings = diagnose(facts);
    if (auto finding = check_obsolete_gpu(reading);
        finding && std::ranges::count(findings, Code::GpuTooOld, &Finding::code) == 0) {
        findings.push_back(std::move(*finding));
    }
    for (auto& finding : findings) {
        cite_sources(finding, reading);
        const Consumer* const consumer = facts.consumer(finding.consumer);
        const bool can_pin = knows_builds && (consumer == nullptr || !consumer->version.empty());
        if (finding.code == Code::GpuTooOld && gpus_are_obsolete(facts)) {
            finding.fix = {{Message("log.cpu-build-only")}};
        } else if (!finding.fix.empty() &&
                   (!can_pin || (consumer != nullptr && consumer->from_conda))) {
            // A command for another system or Python would fail.
            finding.fix = fix_for_any_build(finding.code, facts);
        }
    }
    return findings;
}

} // namespace cudoctor
