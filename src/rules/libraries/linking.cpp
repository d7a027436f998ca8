#include <algorithm>

#include "fixes/machine_steps.hpp"
#include "model/describe.hpp"
#include "rules/libraries/libraries.hpp"

namespace cudoctor {
namespace {

Strings first_few(Strings symbols) {
    constexpr std::size_t shown_limit = 3;
    symbols.resize(std::min(symbols.size(), shown_limit));
    return symbols;
}

/// Returns the next copy in search order if it has the missing symbols, or null.
const LibraryCopy* fitting_runner_up(const LibraryUse& use) {
    const LibraryCopy* const next = use.find(Verdict::Shadowed);
    return next != nullptr && next->has_the_symbols ? next : nullptr;
}

FixStep get_newer_copy(const Snapshot& snapshot, const LibraryUse& use) {
    const Paths paths = snapshot.paths();
    const LibraryCopy& chosen = *use.chosen();
    const std::string& path = chosen.file.path;
    const auto& python = snapshot.python;
    const bool from_conda =
        python && python->conda_base && paths.is_within(path, python->base_prefix);
    if (is_linux_runtime(use.name) && from_conda) {
        return {Message("fix.conda-runtime"),
                Manual{{"conda", "install", "--prefix", python->base_prefix, "-c", "conda-forge",
                        "--update-specs", "libstdcxx-ng"}}};
    }
    // conda has several copies of the runtime, so setting one aside would expose the next.
    if (is_vc_runtime(use.name) && from_conda && !has_text(path, "site-packages")) {
        return {Message("fix.conda-runtime"),
                Manual{{"conda", "update", "--prefix", python->base_prefix, "vs2015_runtime"}}};
    }
    if (const LibraryCopy* const next = fitting_runner_up(use)) {
        if (chosen.rule == SearchRule::Path) {
            return prepend_to_library_path(snapshot, {paths.parent(next->file.path)});
        }
        if (chosen.rule != SearchRule::SystemFolder && chosen.rule != SearchRule::LdCache &&
            chosen.rule != SearchRule::DefaultFolder) {
            const auto leaving = chosen.rule == SearchRule::LdLibraryPath
                                     ? remove_from_library_path(snapshot, {paths.parent(path)})
                                     : std::nullopt;
            return leaving.value_or(set_aside_step(chosen));
        }
    }
    const std::string importer = paths.name(use.symbols_needed_by);
    if (is_vc_runtime(use.name) && chosen.rule == SearchRule::SystemFolder) {
        return {Message("fix.vc-runtime")};
    }
    if (is_linux_runtime(use.name)) {
        return {Message("fix.newer-glibc").with("importer", importer)};
    }
    return {Message("fix.newer-copy").with("path", path).with("importer", importer)};
}

/// This only warns: a plug-in's host may supply the symbols, and a lazy call may never be made.
LibraryFault describe_undefined_symbols(const Snapshot& snapshot, const LibraryUse& use) {
    LibraryFault fault = wrong_copy(snapshot, &use, Severity::Warning,
                                    Message("library.undefined").with("name", use.name));
    fault.finding.evidence = {
        needs(Message::verbatim(join(first_few(use.undefined_symbols), ", ")))};
    fault.finding.fix = {{Message("fix.relink").with("name", use.name)}};
    return fault;
}

LibraryFault too_old_for_importer(const Snapshot& snapshot, const LibraryUse& use) {
    const std::string importer = snapshot.paths().name(use.symbols_needed_by);
    return wrong_copy(
        snapshot, &use, Severity::Error,
        Message("library.lacks-symbols").with("name", use.name).with("importer", importer));
}

LibraryFault describe_old_runtime(const Snapshot& snapshot, const LibraryUse& use) {
    LibraryFault fault = too_old_for_importer(snapshot, use);
    fault.finding.code = Code::VcRuntimeMissing;
    fault.finding.evidence.push_back(because(Message("library.old-mutex")
                                                 .with("path", use.symbols_needed_by)
                                                 .with("toolset", use.toolset_needed)));
    fault.finding.fix = {get_newer_copy(snapshot, use)};
    return fault;
}

} // namespace

LibraryFault describe_missing_symbols(const Snapshot& snapshot, const LibraryUse& use) {
    LibraryFault fault = too_old_for_importer(snapshot, use);
    fault.finding.evidence.push_back(needs(Message("library.symbols")
                                               .with("symbols", first_few(use.missing_symbols))
                                               .with("path", use.symbols_needed_by)));
    if (const LibraryCopy* const next = fitting_runner_up(use)) {
        fault.finding.evidence.push_back(
            found(Message("library.has-symbols").with("path", next->file.path)));
    }
    return fault;
}

LibraryFaults find_link_failures(const Snapshot& snapshot, const Consumer& consumer) {
    LibraryFaults faults;
    for (const auto& use : consumer.libraries) {
        if (!use.undefined_symbols.empty()) {
            faults.push_back(describe_undefined_symbols(snapshot, use));
        }
        if (use.toolset_needed.known()) {
            faults.push_back(describe_old_runtime(snapshot, use));
        }
        if (use.missing_symbols.empty() || component_of(use.name) != nullptr) {
            continue;
        }
        Finding& finding = faults.emplace_back(describe_missing_symbols(snapshot, use)).finding;
        finding.fix = {get_newer_copy(snapshot, use)};
        if (is_vc_runtime(use.name)) {
            finding.code = Code::VcRuntimeMissing;
        } else if (is_linux_runtime(use.name)) {
            finding.code = Code::SystemRuntimeTooOld;
        }
    }
    return faults;
}

} // namespace cudoctor
