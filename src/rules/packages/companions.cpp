// Packages that work only with some releases of another.
#include "base/lists.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"
#include "solver/builds.hpp"

namespace cudoctor {
namespace {

struct Mismatch {
    Severity severity = Severity::Error;
    Message reason;
};

/// A difference in the last number only is often harmless.
Severity severity_between(const Version& wanted, const Version& installed) {
    return wanted.first(2) == installed.first(2) ? Severity::Warning : Severity::Error;
}

std::optional<Mismatch> unmet_requirement(const Package& asker, const Package& asked) {
    const auto* requirement = find_first(asker.requirements, [&](const Requirement& r) {
        return r.package == asked.name && !r.allows(asked.version);
    });
    if (requirement == nullptr) {
        return std::nullopt;
    }
    return Mismatch{
        severity_between(Version::parse(requirement->pin()), Version::parse(asked.version)),
        Message("package.requires")
            .with("package", asker.name)
            .with("requirement", requirement->package + requirement->specifiers)};
}

bool is_below_floor(const Package& asker, const Package& asked) {
    return find_first(asker.requirements, [&](const Requirement& requirement) {
               return requirement.package == asked.name &&
                      Version::parse(asked.version) < requirement.floor();
           }) != nullptr;
}

/// torchvision and torchaudio are compiled against PyTorch, for one CUDA or for none.
std::optional<Mismatch> other_device(const Companion& rule, const Package& package,
                                     const Framework* torch) {
    const bool for_cuda = package.variant.starts_with("cu");
    if (torch == nullptr || (!for_cuda && package.variant != "cpu") ||
        (torch->device != Device::Cuda && torch->device != Device::Cpu)) {
        return std::nullopt;
    }
    const int number = for_cuda ? Version::parse(package.variant.substr(2)).major() : 0;
    const bool minor_counts =
        torch->cuda.size() > 1 && Version::parse(package.version) < rule.any_minor_from;
    if (number / 10 == torch->cuda.major() &&
        (!minor_counts || number % 10 == torch->cuda.minor())) {
        return std::nullopt;
    }
    if (!for_cuda) {
        return Mismatch{Severity::Warning,
                        Message("package.cpu-companion").with("package", package.name)};
    }
    return Mismatch{Severity::Error, Message("package.other-variant")
                                         .with("package", package.name)
                                         .with("variant", package.variant)
                                         .with("version", torch->version)};
}

std::optional<Mismatch> compare(const Snapshot& snapshot, const Companion& rule,
                                const Package& package, const Package& anchor) {
    const Version version = Version::parse(package.version);
    if (rule.same_version) {
        return version == Version::parse(anchor.version)
                   ? std::nullopt
                   : std::optional(Mismatch{Severity::Error, Message("package.same-version")});
    }
    const bool is_free = rule.free_from.known() && version >= rule.free_from;
    auto mismatch = unmet_requirement(anchor, package);
    if (!mismatch) {
        mismatch = unmet_requirement(package, anchor);
    }
    if (mismatch && (!is_free || is_below_floor(package, anchor))) {
        return mismatch;
    }
    // torchaudio 2.11.0 declares no requirement.
    if (is_free && Version::parse(anchor.version).known() &&
        Version::parse(anchor.version) < rule.first_anchor) {
        return Mismatch{Severity::Error,
                        Message("package.requires")
                            .with("package", package.name)
                            .with("requirement", anchor.name + ">=" + rule.first_anchor.text())};
    }
    const Framework* const torch = snapshot.framework(FrameworkId::Torch);
    auto device = other_device(rule, package, torch);
    // These are built on PyTorch's stable interface, and load unless they test its CUDA themselves.
    if (device && is_free && (!rule.any_minor_from.known() || torch->device != Device::Cuda)) {
        device->severity = Severity::Warning;
    }
    return device;
}

Finding describe(const Package& package, const Package& anchor, const Mismatch& mismatch) {
    const std::string one = package.name + " " + package.version;
    const std::string other = anchor.name + " " + anchor.version;
    return {.code = Code::CompanionMismatch,
            .severity = mismatch.severity,
            .subject = package.name,
            .message =
                mismatch.severity == Severity::Error
                    ? Message("package.mismatch").with("package", one).with("anchor", other)
                    : Message("package.may-mismatch").with("package", one).with("anchor", other),
            .evidence = {because(mismatch.reason)}};
}

RunProgram conda_install(const Python& python, const std::string& request) {
    return {{"conda", "install", "--prefix", python.prefix, request}};
}

/// No wheel is built against conda's build of a framework, so the companion must be conda's too.
Fix conda_companion_steps(const Python& python, const Package& package, const Package& anchor) {
    Fix fix;
    if (!package.from_conda) {
        fix = uninstall_steps(python, Message("fix.remove-build").with("framework", package.name),
                              {package.name});
    }
    fix.push_back(
        {Message("fix.install-matching").with("package", package.name).with("anchor", anchor.name),
         conda_install(python, package.name)});
    return fix;
}

std::optional<Finding> check_numpy(const Python& python) {
    const Package* const numpy = python.package("numpy");
    for (const auto& limit : numpy_limits()) {
        const Package* const package = python.package(limit.package);
        if (numpy == nullptr || Version::parse(numpy->version).major() < 2 || package == nullptr ||
            Version::parse(package->version) >= limit.before) {
            continue;
        }
        Finding finding = describe(*numpy, *package,
                                   {limit.fails_to_import ? Severity::Error : Severity::Warning,
                                    Message("package.numpy-1")
                                        .with("package", package->name)
                                        .with("version", limit.before)});
        finding.fix = numpy->from_conda && python.kind == PythonKind::Conda
                          ? Fix{{Message("fix.numpy-1"), conda_install(python, "numpy=1.26.4")}}
                          : install_steps(python, Message("fix.numpy-1"), {"numpy==1.26.4"});
        return finding;
    }
    return std::nullopt;
}

} // namespace

Findings check_companions(const Snapshot& snapshot) {
    Findings findings;
    if (!snapshot.python) {
        return findings;
    }
    for (const auto& rule : companions()) {
        const Package* const package = snapshot.python->package(rule.package);
        const Package* const anchor = snapshot.python->package(rule.anchor);
        const auto mismatch = package != nullptr && anchor != nullptr
                                  ? compare(snapshot, rule, *package, *anchor)
                                  : std::nullopt;
        if (!mismatch) {
            continue;
        }
        const Framework* const framework = find_first(
            snapshot.frameworks, [&](const Framework& f) { return f.package == anchor->name; });
        const Build kept = framework != nullptr
                               ? installed_build(snapshot, *framework)
                               : Build{.package = anchor->name, .version = anchor->version};
        findings.push_back(describe(*package, *anchor, *mismatch));
        findings.back().fix = framework != nullptr && framework->from_conda
                                  ? conda_companion_steps(*snapshot.python, *package, *anchor)
                                  : match_steps(snapshot, kept, rule);
    }
    if (auto finding = check_numpy(*snapshot.python)) {
        findings.push_back(std::move(*finding));
    }
    return findings;
}

} // namespace cudoctor
