#include "collect/machine/toolkits.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "collect/machine/system.hpp"
#include "collect/program/library_version.hpp"
#include "collect/python/packages.hpp"
#include "collect/state.hpp"
#include "os/sha256.hpp"

namespace cudoctor {
namespace {

Version version_from_manifest(Collector& collector, const std::string& path) {
    const std::string text = collector.text(path);
    if (!collector.host().is_file(path)) {
        return {};
    }
    const auto manifest = nlohmann::json::parse(text, nullptr, false);
    if (manifest.is_discarded()) {
        collector.note(path, FileError::Malformed);
        return {};
    }
    const auto key = "/cuda/version"_json_pointer;
    // The third number is dropped, since in some releases it is a date.
    return manifest.contains(key) && manifest[key].is_string()
               ? Version::parse(manifest[key].get<std::string>()).first(2)
               : Version();
}

Version version_of_toolkit(Collector& collector, const std::string& folder) {
    const Paths paths = collector.paths();
    Version version = version_from_manifest(collector, paths.join(folder, "version.json"));
    if (!version.known()) {
        version = Version::parse(
            after(collector.text(paths.join(folder, "version.txt")), "CUDA Version"));
    }
    if (!version.known()) {
        const int number =
            defined_number(collector.text(paths.join(folder, "include/cuda.h")), "CUDA_VERSION");
        version = number > 0 ? Version::from_cuda_number(number) : Version();
    }
    return version.first(2);
}

bool holds_toolkit_files(const Host& host, const std::string& folder) {
    const Paths paths = host.paths();
    return host.is_file(paths.join(folder, host.is_windows() ? "bin/nvcc.exe" : "bin/nvcc")) ||
           !host.entries(paths.join(folder, "bin"), "cudart64_").empty() ||
           !host.entries(paths.join(folder, "lib64"), "libcudart.so").empty();
}

class ToolkitList {
public:
    ToolkitList(Collector& collector, Strings excluded)
        : collector_(&collector), seen_(std::move(excluded)) {}

    void consider(const std::string& candidate, Origin origin) {
        const Host& host = collector_->host();
        if (!host.is_folder(candidate)) {
            return;
        }
        const std::string folder = host.real_path(host.absolute(candidate));
        if (contains(seen_, host.paths().key(folder))) {
            return;
        }
        seen_.push_back(host.paths().key(folder));
        // A prefix such as /usr/local may only hold links into a toolkit.
        const std::string header = host.real_path(host.paths().join(folder, "include/cuda.h"));
        const std::string root(
            before(host.paths().parent(host.paths().parent(header)), "/targets/"));
        if (!host.paths().same(root, folder)) {
            consider(root, origin);
            return;
        }
        add(toolkits_, read_toolkit(*collector_, folder, origin));
    }

    std::vector<Toolkit> take() { return std::move(toolkits_); }

private:
    Collector* collector_;
    Strings seen_;
    std::vector<Toolkit> toolkits_;
};

void consider_search_path(const Host& host, const System& system, ToolkitList& list) {
    const Paths paths = host.paths();
    Strings entries = host.search_path();
    append(entries, host.is_windows() ? system.saved_path : system.library_path());
    for (const auto& entry : entries) {
        std::string folder = host.absolute(trim(entry, " \""));
        if (equal_ignoring_case(paths.name(folder), "x64")) {
            folder = paths.parent(folder);
        }
        // Other programs have a version.json or a cudart of their own.
        const bool compiler =
            host.is_file(paths.join(folder, host.is_windows() ? "nvcc.exe" : "nvcc"));
        if (compiler || has_text(lower(folder), "cuda")) {
            list.consider(paths.parent(host.real_path(folder)), Origin::SearchPath);
        }
    }
}

Strings default_toolkit_folders(const Host& host) {
    if (host.is_windows()) {
        return host.entries(host.paths().join(host.variable_text("ProgramFiles"),
                                              "NVIDIA GPU Computing Toolkit/CUDA"));
    }
    Strings folders = host.entries("/usr/local", "cuda");
    append(folders, host.entries("/opt", "cuda"));
    append(folders, host.entries("/usr/lib", "cuda"));
    return folders;
}

std::vector<Toolkit> packaged_toolkits(const Host& host, const Snapshot& snapshot) {
    std::vector<Toolkit> toolkits;
    for (const auto& prefix : conda_prefixes(host, snapshot)) {
        for (const std::string_view package : {"cuda-cudart", "cudatoolkit"}) {
            if (const Version version = conda_package_version(host, prefix, package);
                version.known()) {
                toolkits.push_back({prefix, version.first(2), Origin::Conda});
            }
        }
    }
    if (snapshot.python) {
        for (const auto& package : snapshot.python->packages) {
            if (component_of_package(package.name) == find_component("cudart")) {
                toolkits.push_back({host.paths().join(package.site, "nvidia"),
                                    Version::parse(package.version).first(2), Origin::Wheel});
            }
        }
    }
    return toolkits;
}

} // namespace

std::optional<Toolkit> read_toolkit(Collector& collector, const std::string& folder,
                                    Origin origin) {
    Version version = version_of_toolkit(collector, folder);
    if (!version.known() && !holds_toolkit_files(collector.host(), folder)) {
        return std::nullopt;
    }
    if (!version.known()) { // The folder may be named v11.8 or cuda-11.8.
        version = Version::parse(trim(lower(collector.paths().name(folder)), "vcuda-"));
    }
    return Toolkit{folder, version, origin};
}

std::string record_of_toolkit(const Host& host, const std::string& folder) {
    constexpr std::size_t name_size = 16;
    Sha256 hash;
    hash.add(host.paths().key(folder));
    return host.paths().join(state_folder(host),
                             "toolkits/" + to_hex(hash.finish()).substr(0, name_size) + ".txt");
}

Strings conda_prefixes(const Host& host, const Snapshot& snapshot) {
    if (snapshot.python && snapshot.python->conda_base) {
        return {snapshot.python->base_prefix};
    }
    const std::string active = host.variable_text("CONDA_PREFIX");
    return active.empty() ? Strings() : Strings{host.absolute(active)};
}

std::vector<Toolkit> collect_toolkits(Collector& collector, const Snapshot& snapshot) {
    const Host& host = collector.host();
    Strings conda_folders;
    for (const auto& prefix : conda_prefixes(host, snapshot)) {
        conda_folders.push_back(host.paths().key(prefix));
        conda_folders.push_back(host.paths().key(host.paths().join(prefix, "Library")));
    }
    ToolkitList list(collector, conda_folders);
    for (const auto& variable : snapshot.system.variables) {
        if (names_toolkit(variable.name)) {
            list.consider(variable.value, Origin::Variable);
        }
    }
    consider_search_path(host, snapshot.system, list);
    for (const auto& folder : default_toolkit_folders(host)) {
        list.consider(folder, Origin::DefaultFolder);
    }
    const std::string state = state_folder(host);
    for (const auto& record :
         state.empty() ? Strings() : host.entries(host.paths().join(state, "toolkits"))) {
        if (const std::string folder = host.read_bytes(record).value_or("");
            host.paths().is_absolute(folder) && host.unresponsive_folders({folder}).empty()) {
            list.consider(folder, Origin::DefaultFolder);
        }
    }
    std::vector<Toolkit> toolkits = list.take();
    std::ranges::stable_sort(toolkits, {}, &Toolkit::version);
    append(toolkits, packaged_toolkits(host, snapshot));
    return toolkits;
}

} // namespace cudoctor
