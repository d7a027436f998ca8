#include "rules/gates.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"
#include "tables/builds.hpp"

namespace cudoctor {
namespace {

void drop_ignored(const Gates& gates, Findings& findings, Strings& labels) {
    std::erase_if(findings, [&](const Finding& finding) {
        const bool is_ignored = std::ranges::any_of(gates.ignored, [&](const IgnoredFinding& one) {
            return one.code == finding.code &&
                   (one.subject.empty() || equal_ignoring_case(one.subject, finding.subject));
        });
        if (is_ignored) {
            add_once(labels, std::string(name_of(finding.code)) + ":" + finding.subject);
        }
        return is_ignored;
    });
    for (auto& finding : findings) {
        drop_ignored(gates, finding.consequences, labels);
    }
}

/// A framework answers to its own name and to those of its packages.
const Consumer* find_framework(const Snapshot& snapshot, const std::string& name) {
    const Product* const product = find_product(name);
    return find_first(snapshot.consumers, [&](const Consumer& consumer) {
        return consumer.id == name || contains(consumer.profile().packages, name) ||
               (product != nullptr && product->framework == consumer.id);
    });
}

bool has_gpu_code(const Snapshot& snapshot, const std::string& package) {
    return std::ranges::count(snapshot.extensions, package, &Consumer::package) > 0;
}

/// Returns the frameworks that the package runs on, directly or through other packages.
std::vector<const Consumer*> frameworks_under(const Snapshot& snapshot, const std::string& name) {
    std::vector<const Consumer*> frameworks;
    Strings names{name};
    if (const Product* const product = find_product(name)) {
        add_once(names, product->anchor);
    }
    for (std::size_t next = 0; next < names.size(); ++next) {
        if (const Consumer* const framework = find_framework(snapshot, names[next])) {
            add_once(frameworks, framework);
        } else if (const Package* const package = snapshot.python.value().package(names[next])) {
            for (const auto& dependency : package->dependencies) {
                add_once(names, dependency.package);
            }
        }
    }
    // A package such as transformers requires no framework, and runs on whichever is installed.
    if (frameworks.empty() && !has_gpu_code(snapshot, name)) {
        for (const auto& consumer : snapshot.consumers) {
            frameworks.push_back(&consumer);
        }
    }
    return frameworks;
}

class Requirement {
public:
    Requirement(const Snapshot& snapshot, const std::string& typed, Findings& findings)
        : snapshot_(&snapshot), name_(normal_package_name(typed)), findings_(&findings) {}

    void check() {
        const Consumer* const own = find_framework(*snapshot_, name_);
        if (own == nullptr &&
            (!snapshot_->python || snapshot_->python->package(name_) == nullptr)) {
            fail({Code::DependencyMismatch}, Message("gate.absent").with("name", name_),
                 Message("gate.install"));
            return;
        }
        const auto frameworks =
            own != nullptr ? std::vector{own} : frameworks_under(*snapshot_, name_);
        const auto has = [&](Device device) {
            return std::ranges::count(frameworks, device, &Consumer::device) > 0;
        };
        const bool shows_nothing = frameworks.empty() && !has_gpu_code(*snapshot_, name_);
        if (!has(Device::Cuda) && (has(Device::Unknown) || shows_nothing)) {
            fail({Code::NothingChecked}, Message("gate.unknown").with("name", name_),
                 Message("coverage.try-deep"), frameworks);
        } else if (!has(Device::Cuda) && !frameworks.empty()) {
            fail({Code::CpuOnlyBuild, Code::PlatformUnsupported},
                 Message("gate.cpu-only").with("name", name_), Message("gate.plan"), frameworks);
        } else if (std::ranges::none_of(snapshot_->gpus, [](const Gpu& gpu) {
                       return gpu.visible && gpu.source == GpuSource::Cuda;
                   })) {
            fail({Code::DriverMissing, Code::ContainerGpuMissing, Code::GpuNotVisible,
                  Code::DriverFailed},
                 Message("gate.no-gpu").with("name", name_), Message("gate.describe-gpu"));
        }
    }

private:
    /// Makes an error of a finding that says so already, or else adds one with the first code.
    void fail(const std::vector<Code>& codes, Message message, Message fix,
              const std::vector<const Consumer*>& concerned = {}) {
        const Evidence reason = because(Message("gate.required").with("name", name_));
        Finding* const known = find_first(*findings_, [&](const Finding& finding) {
            return contains(codes, finding.code) && !finding.fix.empty() &&
                   (finding.code != Code::DependencyMismatch || finding.subject == name_) &&
                   (concerned.empty() ||
                    std::ranges::count(concerned, finding.consumer, &Consumer::id) > 0);
        });
        if (known != nullptr) {
            known->severity = Severity::Error;
            known->evidence.push_back(reason);
        } else {
            findings_->push_back({.code = codes.front(),
                                  .subject = name_,
                                  .message = std::move(message),
                                  .evidence = {reason},
                                  .fix = {{std::move(fix)}}});
        }
    }

    const Snapshot* snapshot_;
    std::string name_;
    Findings* findings_;
};

} // namespace

Strings apply_gates(const Gates& gates, const Snapshot& snapshot, Findings& findings) {
    Strings labels;
    drop_ignored(gates, findings, labels);
    for (const auto& name : gates.required) {
        Requirement(snapshot, name, findings).check();
    }
    if (!gates.required.empty()) {
        sort_by_depth(findings);
    }
    return labels;
}

} // namespace cudoctor
