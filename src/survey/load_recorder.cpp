#include "survey/load_recorder.hpp"

#include <algorithm>
#include <span>

#include "base/lists.hpp"
#include "loader/symbols.hpp"

namespace cudoctor {
namespace {

/// A machine without a driver must not send the search on to some other copy.
bool succeeds_with_a_driver(const Load& load) {
    return load.steps.front().chosen() != nullptr &&
           std::ranges::all_of(load.steps, [](const Resolution& step) {
               return step.chosen() != nullptr || is_driver_library(step.name);
           });
}

/// One search that stands for all the attempts at a library, with the winner's outcome.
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
    Strings seen;
    for (const auto& file : files) {
        const std::string folder =
            file.rule == SearchRule::LdCache ? "/etc/ld.so.cache" : paths.parent(file.path);
        if (!contains(seen, paths.key(folder))) {
            seen.push_back(paths.key(folder));
            folders.push_back({folder, file.rule});
        }
    }
    return folders;
}

/// On Linux cuDNN 9 asks for its own exact version first, and the bare name last.
Strings names_of_part(const std::string& stem, const LibraryFile& main, Os os) {
    Strings numbers{main.abi.first(1).text()};
    if (os == Os::Linux && main.abi.major() >= 9) {
        if (main.version.known()) {
            numbers.insert(numbers.begin(),
                           {main.version.first(3).text(), main.version.first(2).text()});
        }
        numbers.emplace_back();
    }
    for (auto& number : numbers) {
        number = library_file_name(stem, number, os);
    }
    return numbers;
}

} // namespace

void LoadRecorder::load(const LoadRequest& request, Feature feature) {
    load_first({request}, surveyor_->paths().name(request.name), feature);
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
    Resolution own = merge_attempts(loads, *winner, surveyor_->paths());
    own.name = own.chosen() != nullptr ? surveyor_->paths().name(own.name) : name;
    record(own, feature, true);
    process_->keep(*winner);
    record_imports(*winner, feature);
}

void LoadRecorder::record_start_up() {
    record(process_->start_up().steps.front(), Feature::Import, false);
    record_imports(process_->start_up(), Feature::Import);
}

LibraryUse* LoadRecorder::find_use(const std::string& name) {
    return find_first(
        *uses_, [&](const LibraryUse& use) { return surveyor_->paths().same(use.name, name); });
}

LibraryUse& LoadRecorder::record(const Resolution& step, Feature feature, bool by_name) {
    const std::string name = surveyor_->paths().name(step.name);
    if (LibraryUse* const known = find_use(name)) {
        // An optional use came first, and this one is not optional.
        if (!is_essential(known->feature) && is_essential(feature)) {
            known->feature = feature;
        }
        // Windows loads a second DLL of one name by its path, but binds imports to the first.
        const Candidate* const bound = by_name ? nullptr : step.chosen();
        if (bound != nullptr && known->chosen() != nullptr && surveyor_->host().is_windows() &&
            !surveyor_->paths().same(bound->place.path, known->chosen()->file.path)) {
            for (auto& copy : known->copies) {
                copy.verdict = copy.verdict == Verdict::Chosen ? Verdict::Shadowed : copy.verdict;
            }
            known->copies.insert(known->copies.begin(),
                                 {surveyor_->describe(bound->place.path), bound->place.rule});
        }
        return *known;
    }
    LibraryUse use{
        .name = name, .needed_by = step.requester, .by_name = by_name, .feature = feature};
    if (step.chosen() == nullptr || component_of(name) != nullptr || surveyor_->thorough()) {
        use.searched = folders_of(step.searched, surveyor_->paths());
    }
    Strings real_paths;
    for (const auto& candidate : step.candidates) {
        // /lib and /usr/lib, or a link and its target, are one copy.
        std::string real = surveyor_->host().real_path(candidate.place.path);
        if (contains(real_paths, real)) {
            continue;
        }
        real_paths.push_back(std::move(real));
        // The Store's Python has its DLLs in the process, in a folder that we may not read.
        const bool withheld = candidate.place.rule == SearchRule::AlreadyLoaded &&
                              !surveyor_->images().header(candidate.place.path);
        use.copies.push_back({withheld ? LibraryFile{.path = candidate.place.path}
                                       : surveyor_->describe(candidate.place.path),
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
                missing_exports(surveyor_->images(), step, copy.file.path).empty();
        }
    }
    if (surveyor_->thorough() && !surveyor_->host().is_windows() && load.succeeds()) {
        check_undefined_symbols(load);
    }
}

Strings LoadRecorder::missing_symbols(const Resolution& step, const std::string& provider) {
    const Paths paths = surveyor_->paths();
    const auto& header = surveyor_->images().header(provider);
    if (!header || header->wine_builtin ||
        (process_->is_trusted(provider) && !is_vc_runtime(step.name))) {
        return {};
    }
    // Files that lie together were built together, unless people copy them about, as they do
    // NVIDIA's.
    const bool together = paths.same(paths.parent(provider), paths.parent(step.requester)) &&
                          component_of(step.name) == nullptr;
    const bool interpreter = LibraryName::parse(step.name).stem.starts_with("python3");
    return (together || interpreter) && !surveyor_->thorough()
               ? Strings()
               : missing_exports(surveyor_->images(), step, provider);
}

/// From toolset 14.40 on a mutex is initialised at compile time, in a form that crashes an older
/// runtime when it is first locked: https://github.com/microsoft/STL/wiki/Changelog (VS
/// 2022 17.10).
void LoadRecorder::check_cpp_runtime(const Resolution& step, LibraryUse& use) {
    const Version changed{14, 40};
    if (!equal_ignoring_case(step.name, "msvcp140.dll") || use.toolset_needed.known()) {
        return;
    }
    const Version& present = use.chosen()->file.version;
    const ImageHeader* const header = surveyor_->header(step.requester);
    if (!present.known() || present >= changed || header == nullptr || header->linker < changed) {
        return;
    }
    const auto importer = surveyor_->images().open(step.requester);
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
    // A library that lacks a version or symbol is the cause, and has been named.
    if (std::ranges::any_of(*uses_,
                            [](const LibraryUse& use) { return !use.missing_symbols.empty(); })) {
        return;
    }
    SymbolScope scope(surveyor_->images(), process_->loaded_paths());
    for (const auto& module : load.modules) {
        if (auto* use = find_first(*uses_, [&](const LibraryUse& u) {
                return u.chosen() != nullptr && u.chosen()->file.path == module.path;
            })) {
            use->undefined_symbols = scope.undefined_in(module.path);
        }
    }
}

void LoadRecorder::load_on_demand(const Version& cudnn, Feature cudnn_feature) {
    load_cudnn_parts(cudnn, cudnn_feature);
    load_delay_imports();
}

void LoadRecorder::load_delay_imports() {
    // By index, since each load may add to the list.
    for (std::size_t next = 0; next < uses_->size();) {
        const LibraryCopy* const chosen = (*uses_)[next++].chosen();
        if (chosen == nullptr || process_->is_trusted(chosen->file.path)) {
            continue;
        }
        const std::string path = chosen->file.path;
        const auto& header = surveyor_->images().header(path);
        for (const auto& name : header ? header->delay_imports : Strings()) {
            load({.name = name, .caller = path}, Feature::Delayed);
        }
    }
}

/// cuDNN uses plain LoadLibrary or dlopen. On Windows that does not look beside cuDNN itself.
void LoadRecorder::load_cudnn_parts(const Version& wanted, Feature feature) {
    const LibraryUse* const use = find_main_cudnn(*uses_, wanted);
    if (use == nullptr) {
        return;
    }
    const LibraryFile main = use->chosen()->file; // A copy: the list of uses is about to grow.
    const Os os = surveyor_->host().facts().os;
    const CudnnLayout layout = cudnn_layout(main.abi.major());
    const auto plain_name = [&](const CudnnPart& part) {
        return library_file_name(part.stem, main.abi.first(1).text(), os);
    };
    for (const auto& part : layout.parts) {
        std::vector<LoadRequest> requests;
        for (auto& name : names_of_part(part.stem, main, os)) {
            requests.push_back({.name = std::move(name), .caller = main.path});
        }
        // An optional part that this release has lies beside it.
        const std::string beside =
            surveyor_->paths().join(surveyor_->paths().parent(main.path), plain_name(part));
        if (!part.optional || surveyor_->host().is_file(beside)) {
            const Feature own = part.optional ? Feature::Fused : part.feature;
            load_first(requests, plain_name(part), is_essential(own) ? feature : own);
        }
    }
    if (!layout.parts.empty()) {
        load_cublas_for(process_->loaded_path(plain_name(layout.parts.front())),
                        layout.cublas_stems, feature);
    }
}

void LoadRecorder::load_cublas_for(const std::string& cudnn_core, const Strings& stems,
                                   Feature feature) {
    const ImageHeader* const header = cudnn_core.empty() ? nullptr : surveyor_->header(cudnn_core);
    if (header == nullptr) {
        return;
    }
    // Older releases import cuBLAS, which some wheels rename, or have it linked in.
    const LibraryFile& core = surveyor_->describe(cudnn_core);
    if (core.version < Version{8, 6} ||
        std::ranges::any_of(
            header->imports, [](const std::string& name) { return has_text(name, "cublas"); })) {
        return;
    }
    for (const auto& stem : stems) {
        const std::string name =
            library_file_for_cuda(stem, core.cuda, surveyor_->host().facts().os);
        if (!name.empty()) {
            load({.name = name, .caller = cudnn_core}, feature);
        }
    }
}

} // namespace cudoctor
