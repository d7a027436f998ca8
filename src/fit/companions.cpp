#include "fit/companions.hpp"

#include "base/lists.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

/// Ignores the version's build suffix, which PyPI's wheels lack. judge_builds compares the CUDA.
const Dependency* find_unmet(const Release& asker, const Release& asked) {
    return find_first(asker.dependencies, [&](const Dependency& dependency) {
        return dependency.package == asked.package &&
               !dependency.allows_any_build_of(asked.version);
    });
}

/// A mismatch only in the patch version is often harmless, so it is a warning.
CompanionFault unmet(const Release& asker, const Dependency& dependency, const Release& asked) {
    const Version wanted = Version::parse(dependency.pin());
    const bool close = wanted.first(2) == Version::parse(asked.version).first(2);
    return {close ? Severity::Warning : Severity::Error,
            Message("package.requires")
                .with("package", asker.package)
                .with("requirement", dependency.package + dependency.specifiers)};
}

std::optional<CompanionFault> judge_versions(const Companion& rule, const Release& companion,
                                             const Release& anchor, bool is_free) {
    const Version release = Version::parse(anchor.version);
    if (const Dependency* const asked = find_unmet(anchor, companion);
        asked != nullptr && !is_free) {
        return unmet(anchor, *asked, companion);
    }
    if (const Dependency* const asked = find_unmet(companion, anchor);
        asked != nullptr && (!is_free || release < asked->floor())) {
        return unmet(companion, *asked, anchor);
    }
    // torchaudio 2.11.0 declares no dependency.
    if (is_free && release.known() && release < rule.first_anchor) {
        return unmet(companion, {anchor.package, ">=" + rule.first_anchor.text()}, anchor);
    }
    return std::nullopt;
}

/// A companion is compiled against its anchor, for one CUDA or for none.
std::optional<CompanionFault> judge_builds(const Companion& rule, const Release& companion,
                                           const Release& anchor) {
    if (companion.device == Device::Cpu && anchor.device == Device::Cuda) {
        return CompanionFault{Severity::Warning,
                              Message("package.cpu-companion").with("package", companion.package)};
    }
    const bool minor_counts = anchor.cuda.size() > 1 && companion.cuda.size() > 1 &&
                              Version::parse(companion.version) < rule.any_minor_from;
    const bool differs = cuda_differs(companion.cuda, anchor.cuda) ||
                         (minor_counts && companion.cuda.first(2) != anchor.cuda.first(2));
    if (!differs && (!companion.cuda.known() || anchor.device != Device::Cpu)) {
        return std::nullopt;
    }
    return CompanionFault{Severity::Error,
                          Message("package.other-variant")
                              .with("package", companion.package)
                              .with("variant", variant_for_cuda(companion.cuda))
                              .with("anchor", title_of_product(product_of_package(anchor.package)))
                              .with("version", anchor.version)};
}

} // namespace

bool cuda_differs(const Version& one, const Version& other) {
    return one.known() && other.known() && one.major() != other.major();
}

std::string variant_for_cuda(const Version& cuda) {
    return "cu" + replace_all(cuda.text(), ".", "");
}

std::optional<CompanionFault> judge_companion(const Companion& rule, const Release& companion,
                                              const Release& anchor) {
    const Version version = Version::parse(companion.version);
    if (rule.same_version) {
        if (cuda_differs(companion.cuda, anchor.cuda)) {
            return CompanionFault{Severity::Error, Message("package.same-cuda")};
        }
        return version == Version::parse(anchor.version)
                   ? std::nullopt
                   : std::optional(
                         CompanionFault{Severity::Error, Message("package.same-version")});
    }
    const bool is_free = rule.free_from.known() && version >= rule.free_from;
    if (auto fault = judge_versions(rule, companion, anchor, is_free)) {
        return fault;
    }
    auto fault = rule.free_from.known() ? judge_builds(rule, companion, anchor) : std::nullopt;
    // These releases use a stable ABI, and load unless they check the anchor's CUDA themselves.
    if (fault && is_free && (!rule.any_minor_from.known() || anchor.device != Device::Cuda)) {
        fault->severity = Severity::Warning;
    }
    return fault;
}

} // namespace cudoctor
