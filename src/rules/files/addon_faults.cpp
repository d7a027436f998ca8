#include "rules/files/addon_faults.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "formats/binary/symbol_names.hpp"
#include "tables/addons.hpp"

namespace cudoctor {
namespace {

using MaybeFault = std::optional<CompanionFault>;

Severity error_if(bool certain) { return certain ? Severity::Error : Severity::Warning; }

/// True if the wheel's libraries were compared with the anchor's, and found all that they import.
bool links_fully(const AnchorFacts& anchor) {
    return anchor.links != nullptr && anchor.links->compared > 0 && anchor.links->gaps.empty();
}

/// A C++ name that resolves does not prove that the layouts agree, but a C name does.
bool imports_cxx(const InspectedFile& file) {
    return std::ranges::any_of(file.libraries, [](const InspectedLibrary& library) {
        return std::ranges::any_of(library.anchor_imports, [](const AnchorImport& imported) {
            return std::ranges::any_of(imported.symbols, [](const std::string& symbol) {
                return symbol.starts_with("_Z") || symbol.starts_with('?');
            });
        });
    });
}

/// A wheel may hold a library for each release of its anchor, so one that fails may be unused.
MaybeFault judge_links(const AnchorFacts& anchor) {
    if (anchor.links == nullptr || anchor.links->gaps.empty()) {
        return std::nullopt;
    }
    const AnchorGap& gap = anchor.links->gaps.front();
    const Severity severity = error_if(std::ssize(anchor.links->gaps) == anchor.links->compared);
    if (!gap.libraries.empty()) {
        return {{severity, Message("inspect.anchor-lacks-library")
                               .with("path", gap.path)
                               .with("libraries", gap.libraries)
                               .with("anchor", anchor.release.package)}};
    }
    return {{severity, Message("inspect.anchor-lacks-symbols")
                           .with("path", gap.path)
                           .with("count", std::ssize(gap.symbols))
                           .with("symbol", demangle(gap.symbols.front()))
                           .with("anchor", anchor.release.package)}};
}

/// A nightly or a vendor's build such as 2.9.0a0 counts as its release.
bool allows(const std::string& specifiers, const Release& anchor) {
    const Version release = Version::parse(anchor.version);
    return !release.known() ||
           Dependency{anchor.package, specifiers}.allows_any_build_of(release.text());
}

/// True if the specifiers name another patch release of the anchor's minor, which keeps its ABI.
bool is_near(const std::string& specifiers, const Release& anchor) {
    const std::string minor = "==" + Version::parse(anchor.version).first(2).text() + ".*";
    return Dependency{anchor.package, specifiers}.overlaps({anchor.package, minor});
}

MaybeFault judge_requirement(const InspectedFile& file, const AnchorFacts& anchor) {
    const Dependency* const unmet = find_first(file.dependencies, [&](const Dependency& asked) {
        return asked.package == anchor.release.package && !allows(asked.specifiers, anchor.release);
    });
    if (unmet == nullptr) {
        return std::nullopt;
    }
    return {{error_if(!is_near(unmet->specifiers, anchor.release) && !links_fully(anchor)),
             Message("inspect.anchor-required")
                 .with("requirement", unmet->package + unmet->specifiers)
                 .with("anchor", unmet->package)}};
}

MaybeFault judge_name(const InspectedFile& file, const AnchorFacts& anchor) {
    if (allows(file.build.anchor_release, anchor.release) ||
        (links_fully(anchor) && !imports_cxx(file))) {
        return std::nullopt;
    }
    return {{error_if(!links_fully(anchor)),
             Message("inspect.anchor-named").with("release", anchor_title(file.build))}};
}

/// The table serves only for a wheel that says nothing itself. Someone else's build, which has a
/// suffix of its own, may be for any anchor.
MaybeFault judge_pairs(const InspectedFile& file, const AnchorFacts& anchor) {
    const AddOn* const addon = find_addon(file.build.package);
    const bool states_range = std::ranges::any_of(file.dependencies, [&](const Dependency& asked) {
        return asked.package == anchor.release.package && !asked.specifiers.empty();
    });
    if (addon == nullptr || states_range || !file.build.anchor_release.empty() ||
        (links_fully(anchor) && !imports_cxx(file))) {
        return std::nullopt;
    }
    const Strings ranges = addon->anchors_for(file.build.version);
    if (ranges.empty() || std::ranges::any_of(ranges, [&](const std::string& range) {
            return allows(range, anchor.release);
        })) {
        return std::nullopt;
    }
    const std::string_view suffix = after(file.build.version, "+");
    const bool is_official =
        suffix.empty() || suffix == "cpu" || suffix == variant_for_cuda(file.build.cuda);
    const bool near = std::ranges::any_of(
        ranges, [&](const std::string& range) { return is_near(range, anchor.release); });
    Strings requirements;
    for (const auto& range : ranges) {
        requirements.push_back(addon->anchor + range);
    }
    return {{error_if(is_official && !near && !addon->lenient && !links_fully(anchor)),
             Message("inspect.anchor-paired")
                 .with("release", release_title(file.build))
                 .with("requirements", requirements)}};
}

/// The symbols outrank the name, since some wheels have another ABI than their names say.
MaybeFault judge_cxx_abi(const InspectedFile& file, const AnchorFacts& anchor) {
    const std::optional<bool>& own = file.build.new_cxx_abi;
    if (!own || !anchor.new_cxx_abi || *own == *anchor.new_cxx_abi || links_fully(anchor)) {
        return std::nullopt;
    }
    return {{Severity::Error,
             *own ? Message("inspect.anchor-old-abi").with("anchor", anchor.release.package)
                  : Message("inspect.anchor-new-abi").with("anchor", anchor.release.package)}};
}

bool brings_cuda_runtime(const InspectedFile& file) {
    const auto is_runtime = [](const InspectedLibrary& library) {
        return has_text(library.file.path, "cudart");
    };
    const auto asks_for_it = [](const Dependency& asked) {
        return asked.package.starts_with("nvidia-cuda-runtime") || asked.package == "cuda-toolkit";
    };
    return std::ranges::any_of(file.libraries, is_runtime) ||
           std::ranges::any_of(file.dependencies, asks_for_it);
}

/// True if the wheel's libraries were read, and one of them imports a library of CUDA's.
bool imports_cuda(const InspectedFile& file) {
    return std::ranges::any_of(
        file.libraries, [](const InspectedLibrary& library) { return library.file.cuda.known(); });
}

MaybeFault judge_cuda(const InspectedFile& file, const AnchorFacts& anchor) {
    const Version& cuda = file.build.cuda;
    const Release& release = anchor.release;
    if (!cuda.known() ||
        (links_fully(anchor) && (!imports_cuda(file) || brings_cuda_runtime(file)))) {
        return std::nullopt;
    }
    if (release.device == Device::Cpu) {
        return {{error_if(!links_fully(anchor)),
                 Message("inspect.anchor-cpu").with("cuda", cuda).with("anchor", release.package)}};
    }
    if (!cuda_differs(cuda, release.cuda)) {
        return std::nullopt;
    }
    const bool may_load = brings_cuda_runtime(file) || contains(anchor.cuda_runtimes, cuda.major());
    return {{error_if(!may_load), Message("inspect.anchor-cuda")
                                      .with("cuda", cuda.major())
                                      .with("anchor", release.package)
                                      .with("other", release.cuda.major())}};
}

/// A wheel with a library for each of several CUDA majors loads the one for its anchor's.
MaybeFault judge_cuda_variants(const InspectedFile& file, const AnchorFacts& anchor) {
    const Version& cuda = anchor.release.cuda;
    const auto serves = [&](const InspectedLibrary& library) {
        return library.file.cuda.major() == cuda.major();
    };
    if (file.build.cuda.known() || !cuda.known() || !imports_cuda(file) ||
        std::ranges::any_of(file.libraries, serves)) {
        return std::nullopt;
    }
    return {{Severity::Warning, Message("inspect.anchor-no-variant")
                                    .with("cuda", cuda.major())
                                    .with("anchor", anchor.release.package)}};
}

/// False for a compiled wheel that merely requires its anchor, and may load without it.
bool is_bound(const InspectedFile& file) {
    return !file.build.anchor_release.empty() || find_addon(file.build.package) != nullptr ||
           std::ranges::any_of(file.libraries, [](const InspectedLibrary& library) {
               return !library.anchor.empty();
           });
}

/// Some companions compare their own CUDA with their anchor's when they are imported.
MaybeFault judge_own_test(const InspectedFile& file, const AnchorFacts& anchor) {
    const Companion* const rule = find_first(companions(), [&](const Companion& one) {
        return one.package == file.build.package && one.anchor == anchor.release.package;
    });
    const BuildFacts& build = file.build;
    return rule == nullptr
               ? std::nullopt
               : judge_companion(*rule,
                                 {build.package, build.version, {}, build.device, build.cuda},
                                 {anchor.release.package,
                                  anchor.release.version,
                                  {},
                                  anchor.release.device,
                                  anchor.release.cuda});
}

} // namespace

std::vector<CompanionFault> find_addon_faults(const InspectedFile& file,
                                              const AnchorFacts& anchor) {
    std::vector<CompanionFault> faults;
    add(faults, judge_name(file, anchor));
    add(faults, judge_requirement(file, anchor));
    add(faults, judge_cuda_variants(file, anchor));
    if (!is_bound(file)) {
        for (auto& fault : faults) {
            fault.severity = Severity::Warning;
        }
        return faults;
    }
    add(faults, judge_pairs(file, anchor));
    add(faults, judge_cxx_abi(file, anchor));
    add(faults, judge_cuda(file, anchor));
    add(faults, judge_links(anchor));
    if (std::ranges::find(faults, Severity::Error, &CompanionFault::severity) == faults.end()) {
        add(faults, judge_own_test(file, anchor));
    }
    return faults;
}

} // namespace cudoctor
