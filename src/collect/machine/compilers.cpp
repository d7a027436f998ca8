#include "collect/machine/compilers.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

struct HostCompiler {
    std::string path;
    Version version;
};

/// The header's tests read "#if __GNUC__ > 13" and "#if _MSC_VER < 1910 || _MSC_VER >= 1950".
void read_limits(const std::string& header, bool windows, Compilers& compilers) {
    if (!windows) {
        compilers.newest_host = Version::parse(after(header, "#if __GNUC__ > ")).first(1);
        return;
    }
    constexpr int toolset_14 = 1900;
    const std::string_view line = before(after(header, "#if _MSC_VER < "), "\n");
    const int oldest = Version::parse(line).major();
    const int newest = has_text(line, ">= ") ? Version::parse(after(line, ">= ")).major() - 1
                                             : Version::parse(after(line, "> ")).major();
    if (newest >= toolset_14) {
        compilers.oldest_host = {14, std::max(oldest - toolset_14, 0)};
        compilers.newest_host = {14, newest - toolset_14};
    }
}

/// Debian links gcc to x86_64-linux-gnu-gcc-12; others have one version under lib/gcc.
Version version_of_gcc(const Host& host, const std::string& program) {
    const Paths paths = host.paths();
    const std::string real = host.real_path(program);
    const std::string name = paths.name(real);
    if (!has_text(name, "gcc") && !has_text(name, "g++")) {
        return {};
    }
    if (const Version named = Version::parse(name.substr(name.rfind('-') + 1)); named.known()) {
        return named.first(1);
    }
    Strings versions;
    for (const auto& target :
         host.entries(paths.join(paths.parent(paths.parent(real)), "lib/gcc"))) {
        append(versions, host.entries(target));
    }
    return versions.size() == 1 ? Version::parse(paths.name(versions.front())).first(1) : Version();
}

/// The compiler that nvcc calls comes first.
std::vector<HostCompiler> find_gccs(const Host& host, const std::string& nvcc_folder) {
    std::string chosen = host.variable_text("NVCC_CCBIN");
    if (chosen.empty()) { // nvcc puts its folder first on PATH, and people link an older gcc there.
        const std::string beside = host.paths().join(nvcc_folder, "gcc");
        chosen = host.is_file(beside) ? beside : "gcc";
    }
    Strings programs{host.paths().is_absolute(chosen) ? chosen : host.find_on_path(chosen)};
    append(programs, host.entries("/usr/bin", "g++-"));
    std::vector<HostCompiler> compilers;
    for (const auto& program : programs) {
        compilers.push_back({program, version_of_gcc(host, program)});
    }
    return compilers;
}

/// Returns the toolset on PATH (set by a developer prompt), then the installed ones, newest first.
std::vector<HostCompiler> find_msvc_toolsets(const Host& host) {
    const Paths paths = host.paths();
    Strings editions;
    for (const std::string_view variable : {"ProgramFiles", "ProgramFiles(x86)"}) {
        for (const auto& year :
             host.entries(paths.join(host.variable_text(variable), "Microsoft Visual Studio"))) {
            append(editions, host.entries(year));
        }
    }
    std::vector<HostCompiler> toolsets;
    for (const auto& edition : editions) {
        for (const auto& folder : host.entries(paths.join(edition, "VC/Tools/MSVC"))) {
            toolsets.push_back({folder, Version::parse(paths.name(folder)).first(2)});
        }
    }
    std::ranges::stable_sort(toolsets, std::greater(), &HostCompiler::version);
    if (const std::string cl = host.find_on_path("cl.exe"); !cl.empty()) {
        toolsets.insert(toolsets.begin(),
                        {cl, Version::parse(after(lower(cl), "\\msvc\\")).first(2)});
    }
    return toolsets;
}

} // namespace

std::string nvcc_of(const Host& host, const std::string& toolkit) {
    return host.paths().join(toolkit, host.is_windows() ? "bin/nvcc.exe" : "bin/nvcc");
}

std::vector<Place> places_on_path(const Host& host, const std::string& name) {
    std::vector<Place> places;
    for (const auto& entry : host.search_path()) {
        places.push_back(
            {host.paths().join(host.absolute(trim(entry, "\"")), name), SearchRule::Path});
    }
    return places;
}

std::vector<Place> toolkit_places(const Host& host, const Snapshot& snapshot,
                                  const std::string& name) {
    const StartupHook hook = snapshot.python ? snapshot.python->hook : StartupHook();
    std::vector<Place> places;
    for (const std::string_view variable : {"CUDA_HOME", "CUDA_PATH"}) {
        const auto* const set =
            find_first(hook.variables, [&](const auto& one) { return one.name == variable; });
        if (const std::string root = set != nullptr ? set->value : host.variable_text(variable);
            !root.empty()) {
            places.push_back({host.paths().join(root, "bin/" + name), SearchRule::ToolkitVariable});
        }
    }
    append(places, places_on_path(host, name));
    if (!host.is_windows()) {
        places.push_back({"/usr/local/cuda/bin/" + name, SearchRule::DefaultToolkit});
    }
    return places;
}

Compilers collect_compilers(Collector& collector, const Snapshot& snapshot) {
    const Host& host = collector.host();
    const auto places = toolkit_places(host, snapshot, host.is_windows() ? "nvcc.exe" : "nvcc");
    const Place* const nvcc =
        find_first(places, [&](const Place& place) { return host.is_file(place.path); });
    return describe_compilers(collector, snapshot, nvcc != nullptr ? nvcc->path : "");
}

Compilers describe_compilers(Collector& collector, const Snapshot& snapshot,
                             const std::string& nvcc) {
    const Host& host = collector.host();
    const Paths paths = host.paths();
    Compilers compilers{.nvcc = nvcc};
    const std::string folder = paths.parent(host.real_path(compilers.nvcc));
    const auto* toolkit = find_first(snapshot.toolkits, [&](const Toolkit& candidate) {
        return paths.same(candidate.folder, paths.parent(folder));
    });
    if (compilers.nvcc.empty() || toolkit == nullptr) {
        return compilers;
    }
    compilers.cuda = toolkit->version;
    // The nvcc of a distribution or of conda comes with a compiler. These flags choose a compiler
    // or turn off the version check.
    const std::string flags =
        host.variable_text("NVCC_PREPEND_FLAGS") + host.variable_text("NVCC_APPEND_FLAGS");
    if (snapshot.toolkit_holding(folder) == nullptr || has_text(flags, "-ccbin") ||
        has_text(flags, "-compiler")) {
        return compilers;
    }
    compilers.limits_source = paths.join(toolkit->folder, "include/crt/host_config.h");
    read_limits(collector.text(compilers.limits_source), host.is_windows(), compilers);
    const auto candidates = host.is_windows() ? find_msvc_toolsets(host) : find_gccs(host, folder);
    if (!candidates.empty()) {
        compilers.host = candidates.front().path;
        compilers.host_version = candidates.front().version;
    }
    Version best;
    for (const auto& [path, version] : candidates) {
        if (version > best && version >= compilers.oldest_host &&
            version <= compilers.newest_host) {
            best = version;
            compilers.fitting_host = path;
        }
    }
    return compilers;
}

} // namespace cudoctor
