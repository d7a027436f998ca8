#include "collect/program/load_recorder.hpp"

#include <algorithm>
#include <span>
#include <unordered_set>

#include "base/lists.hpp"
#include "loader/symbols.hpp"

namespace cudoctor {
namespace {

/// A missing driver is ignored, so that it does not make the search go on to another copy.
bool succeeds_with_a_driver(const Load& load) {
    return load.steps.front().chosen() != nullptr &&
           std::ranges::all_of(load.steps, [](const Resolution& step) {
               return step.chosen() != nullptr || is_driver_library(step.name);
           });
}

/// Merges all attempts to load a library into one search, which has the winner's outcome.
Resolution merge_attempts(const std::vector<Load>& loads, const Load& winner, const Paths& paths) {
    Resolution merged = winner.steps.front();
    merged.searched.clear();
    for (const auto& load : loads) {
        append(merged.searched, load.steps.front().searched);
        for (Candidate other : load.steps.front().candidates) {
            if (std::ranges::none_of(merged.candidates, [&](const Candidate& known) {
                    return paths.same(known.place.path, other.place.path);
                })) {
                other.verdict =
                    other.verdict == Verdict::Chosen ? Verdict::Shadowed : other.verdict;
                merged.candidates.push_back(other);
            }
        }
    }
    return merged;
}

std::vector<Place> folders_of(const std::vector<Place>& files, const Paths& paths) {
    std::vector<Place> folders;
    std::unordered_set<std::string> seen;
    for (const auto& file : files) {
        const std::string folder =
            file.rule == SearchRule::LdCache ? "/etc/ld.so.cache" : paths.parent(file.path);
        if (seen.insert(paths.key(folder)).second) {
            folders.push_back({folder, file.rule});
        }
    }
    return folders;
}

} // namespace

void LoadRecorder::load(const LoadRequest& request, Feature feature) {
    load_first({request}, collector_->paths().name(request.name), feature);
}

void LoadRecorder::preload(const LoadRequest& request, Feature feature) {
    if (Load load = process_->try_load(request); !load.steps.empty() && load.succeeds()) {
        record_winner({std::move(load)}, {}, feature);
    }
}

void LoadRecorder::load_if_found(const LoadRequest& request, Feature feature) {
    if (Load load = process_->try_load(request);
        !load.steps.empty() && succeeds_with_a_driver(load)) {
        record_winner({std::move(load)}, {}, feature);
    }
}

void LoadRecorder::load_first(const std::vector<LoadRequest>& requests, const std::string& name,
                              Feature feature) {
    std::vector<Load> loads;
    for (const auto& request : requests) {
        if (Load load = process_->try_load(request); !load.steps.empty()) {
            loads.push_back(std::move(load));
        }
    }
    if (!loads.empty()) {
        record_winner(loads, name, feature);
    }
}

void LoadRecorder::record_winner(const std::vector<Load>& loads, const std::string& name,
                                 Feature feature) {
    const Load* winner = find_first(loads, succeeds_with_a_driver);
    if (winner == nullptr) {
        winner = find_first(
            loads, [](const Load& load) { return load.steps.front().chosen() != nullptr; });
    }
    if (winner == nullptr) {
        winner = &loads.front();
    }
    Resolution own = merge_attempts(loads, *winner, collector_->paths());
    own.name = own.chosen() != nullptr ? collector_->paths().name(own.name) : name;
    record(own, feature, true);
    process_->keep(*winner);
    record_imports(*winner, feature);
}

void LoadRecorder::record_attempt(const Load& load) {
    record(load.steps.front(), Feature::Import, true);
    record_imports(load, Feature::Import);
}

void LoadRecorder::record_start_up() {
    record(process_->start_up().steps.front(), Feature::Import, false);
    record_imports(process_->start_up(), Feature::Import);
}

LibraryUse& LoadRecorder::record(const Resolution& step, Feature feature, bool by_name) {
    const Paths paths = collector_->paths();
    const std::string last_part = paths.name(step.name);
    const std::string& name = last_part.empty() ? step.name : last_part; // A name may end in "/".
    const auto is_it = [&](const LibraryUse& use) { return paths.same(use.name, name); };
    if (LibraryUse* const known = find_first(*uses_, is_it)) {
        // A required use overrides an earlier optional one.
        if (!is_essential(known->feature) && is_essential(feature)) {
            known->feature = feature;
        }
        // Windows loads a second DLL of the same name by its path, but binds imports to the first.
        const Candidate* const bound = by_name ? nullptr : step.chosen();
        if (bound != nullptr && known->chosen() != nullptr && collector_->host().is_windows() &&
            !paths.same(bound->place.path, known->chosen()->file.path)) {
            for (auto& copy : known->copies) {
                copy.verdict = copy.verdict == Verdict::Chosen ? Verdict::Shadowed : copy.verdict;
            }
            known->copies.insert(known->copies.begin(),
                                 {collector_->describe(bound->place.path), bound->place.rule});
        }
        return *known;
    }
    LibraryUse use{
        .name = name, .needed_by = step.requester, .by_name = by_name, .feature = feature};
    if (step.chosen() == nullptr || component_of(name) != nullptr || collector_->thorough()) {
        use.searched = folders_of(step.searched, paths);
    }
    Strings real_paths;
    for (const auto& candidate : step.candidates) {
        // /lib and /usr/lib, or a link and its target, are one copy.
        std::string real = collector_->host().real_path(candidate.place.path);
        if (contains(real_paths, real)) {
            continue;
        }
        real_paths.push_back(std::move(real));
        // The Store's Python has loaded its DLLs from a folder that cudoctor may not read.
        const bool withheld = candidate.place.rule == SearchRule::AlreadyLoaded &&
                              !collector_->images().header(candidate.place.path);
        use.copies.push_back({withheld ? LibraryFile{.path = candidate.place.path}
                                       : collector_->describe(candidate.place.path),
                              candidate.place.rule, candidate.verdict});
    }
    return uses_->emplace_back(std::move(use));
}

void LoadRecorder::record_imports(const Load& load, Feature feature) {
    for (const auto& step : std::span(load.steps).subspan(1)) {
        LibraryUse& use = record(step, feature, false);
        if (step.chosen() == nullptr || !use.missing_symbols.empty()) {
            continue;
        }
        use.missing_symbols = missing_symbols(step, step.chosen()->place.path);
        if (use.missing_symbols.empty()) {
            check_cpp_runtime(step, use);
            continue;
        }
        use.symbols_needed_by = step.requester;
        for (auto& copy : use.copies) {
            copy.has_the_symbols =
                copy.verdict == Verdict::Shadowed &&
                missing_exports(collector_->images(), step, copy.file.path).empty();
        }
    }
    if (collector_->thorough() && !collector_->host().is_windows() && load.succeeds()) {
        check_undefined_symbols(load);
    }
}

Strings LoadRecorder::missing_symbols(const Resolution& step, const std::string& provider) {
    const Paths paths = collector_->paths();
    const auto& header = collector_->images().header(provider);
    if (!header || header->wine_builtin ||
        (process_->is_trusted(provider) && !is_vc_runtime(step.name))) {
        return {};
    }
    // Files in one folder are assumed to be built together, except NVIDIA's, which people copy.
    const bool together = paths.same(paths.parent(provider), paths.parent(step.requester)) &&
                          component_of(step.name) == nullptr;
    const bool interpreter = LibraryName::parse(step.name).stem.starts_with("python3");
    return (together || interpreter) && !collector_->thorough()
               ? Strings()
               : missing_exports(collector_->images(), step, provider);
}

/// From toolset 14.40 on, a mutex is initialised at compile time, and its first lock crashes an
/// older runtime. See https://github.com/microsoft/STL/wiki/Changelog (VS 2022 17.10).
void LoadRecorder::check_cpp_runtime(const Resolution& step, LibraryUse& use) {
    const Version changed{14, 40};
    if (!equal_ignoring_case(step.name, "msvcp140.dll") || use.toolset_needed.known() ||
        use.chosen() == nullptr) { // An earlier importer may have found no copy.
        return;
    }
    const Version& present = use.chosen()->file.version;
    const ImageHeader* const header = collector_->header(step.requester);
    if (!present.known() || present >= changed || header == nullptr || header->linker < changed) {
        return;
    }
    const auto importer = collector_->images().open(step.requester);
    const Strings symbols =
        importer ? (*importer)->symbols_from(step.name).value_or({}) : Strings();
    if (contains(symbols, "_Mtx_lock") && !contains(symbols, "_Mtx_init_in_situ")) {
        use.toolset_needed = header->linker;
        use.symbols_needed_by = step.requester;
        for (auto& copy : use.copies) {
            copy.has_the_symbols = copy.file.version >= changed;
        }
    }
}

void LoadRecorder::check_undefined_symbols(const Load& load) {
    // A library that lacks a version or symbol is the root cause, and is already recorded.
    if (std::ranges::any_of(*uses_,
                            [](const LibraryUse& use) { return !use.missing_symbols.empty(); })) {
        return;
    }
    SymbolScope scope(collector_->images(), process_->loaded_paths());
    for (const auto& module : load.modules) {
        if (auto* use = find_first(*uses_, [&](const LibraryUse& u) {
                return u.chosen() != nullptr && u.chosen()->file.path == module.path;
            })) {
            use->undefined_symbols = scope.undefined_in(module.path);
        }
    }
}

} // namespace cudoctor
