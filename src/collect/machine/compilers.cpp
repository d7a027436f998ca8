#include "collect/machine/compilers.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

struct HostCompiler {
    std::string path;
    Version version;
};

/// Searches in the same order as PyTorch and CMake.
std::string find_nvcc(const Host& host) {
    const std::string name = host.is_windows() ? "nvcc.exe" : "nvcc";
    for (const std::string_view variable : {"CUDA_HOME", "CUDA_PATH"}) {
        const std::string root = host.variable_text(variable);
        if (std::string nvcc = host.paths().join(root, "bin/" + name);
            !root.empty() && host.is_file(nvcc)) {
            return nvcc;
        }
    }
    const std::string usual = "/usr/local/cuda/bin/nvcc";
    const std::string on_path = host.find_on_path(name);
    return on_path.empty() && !host.is_windows() && host.is_file(usual) ? usual : on_path;
}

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

Compilers collect_compilers(Collector& collector, const Snapshot& snapshot) {
    const Host& host = collector.host();
    const Paths paths = host.paths();
    Compilers compilers{.nvcc = find_nvcc(host)};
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
