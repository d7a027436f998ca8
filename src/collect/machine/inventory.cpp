#include "collect/machine/inventory.hpp"

#include <unordered_set>

#include "base/lists.hpp"
#include "collect/machine/toolkits.hpp"
#include "loader/glibc_process.hpp"

namespace cudoctor {
namespace {

class Inventory {
public:
    explicit Inventory(Collector& collector) : collector_(&collector) {}

    void scan(const std::string& candidate, Origin origin) {
        const Host& host = collector_->host();
        if (!host.is_folder(candidate)) {
            return;
        }
        const std::string folder = host.absolute(candidate);
        if (host.paths().name(folder) == "stubs" ||
            !seen_.insert(host.paths().key(host.real_path(folder))).second) {
            return;
        }
        for (const auto& path : host.entries(folder, host.is_windows() ? "" : "lib",
                                             host.is_windows() ? ".dll" : "")) {
            if (component_of(host.paths().name(path)) != nullptr &&
                collector_->header(path) != nullptr) {
                libraries_.push_back({collector_->describe(path), origin});
            }
        }
    }

    /// Scans a toolkit or an unpacked archive. People misplace DLLs in `lib` and in the root.
    void scan_root(const std::string& root, Origin origin) {
        const Host& host = collector_->host();
        const Paths paths = host.paths();
        for (const std::string_view inner : {"bin", "bin/x64", "lib64", "lib", "lib/x64", ""}) {
            scan(paths.join(root, inner), origin);
        }
        // cuDNN's installer has one folder per CUDA release, such as bin\12.9\x64.
        for (const auto& release : host.entries(paths.join(root, "bin"), "1")) {
            scan(release, origin);
            scan(paths.join(release, "x64"), origin);
        }
    }

    std::vector<InstalledLibrary> take() { return std::move(libraries_); }

private:
    Collector* collector_;
    std::unordered_set<std::string> seen_;
    std::vector<InstalledLibrary> libraries_;
};

void scan_python(const Host& host, const Python& python, Inventory& inventory) {
    const Paths paths = host.paths();
    for (const auto& site : python.import_path) {
        for (const auto& folder : nvidia_wheel_folders(host, site)) {
            inventory.scan(folder, Origin::Wheel);
        }
        inventory.scan(paths.join(site, "torch/lib"), Origin::Framework);
        inventory.scan(paths.join(site, "paddle/libs"), Origin::Framework);
        for (const std::string_view folder :
             {"tensorrt_libs", "tensorrt_lean_libs", "cutensor/lib", "cutensor/bin"}) {
            inventory.scan(paths.join(site, folder), Origin::Wheel);
        }
    }
    inventory.scan(paths.parent(python.program), Origin::SearchPath);
    for (const auto& folder : python.hook.folders) {
        inventory.scan(folder, Origin::SearchPath);
    }
    for (const auto& preload : python.hook.preloads) {
        inventory.scan(paths.parent(preload.value), Origin::SearchPath);
    }
}

void scan_search_path(const Host& host, const System& system, Inventory& inventory) {
    const Paths paths = host.paths();
    Strings entries = system.library_path();
    append(entries, system.saved_path);
    if (host.is_windows()) {
        append(entries, {host.system32(), host.facts().windows_folder, system.current_folder});
    } else {
        for (const auto& cached : read_host_ld_cache(host)) {
            if (component_of(cached.name) != nullptr) {
                add_once(entries, paths.parent(cached.path));
            }
        }
    }
    for (const auto& entry : entries) {
        const std::string folder(trim(entry, " \""));
        inventory.scan(folder, Origin::SearchPath);
        // People list an archive's root or its `lib` instead of the folder with the libraries.
        if (has_text(lower(folder), "cud") || has_text(lower(folder), "tensorrt")) {
            inventory.scan_root(folder, Origin::SearchPath);
            inventory.scan(paths.join(paths.parent(folder), "bin"), Origin::SearchPath);
        }
    }
}

Strings usual_archive_folders(const Host& host, const System& system) {
    const Paths paths = host.paths();
    Strings roots = host.entries(system.current_folder, "cudnn");
    append(roots, host.entries(system.current_folder, "TensorRT"));
    if (!system.home.empty()) { // The fix for a native program unpacks NVIDIA's archives here.
        append(roots, host.entries(paths.join(system.home, "nvidia-libraries")));
    }
    if (host.is_windows()) {
        append(roots, host.entries(paths.join(host.variable_text("ProgramFiles"), "NVIDIA/CUDNN")));
        roots.emplace_back(R"(C:\tools\cuda)"); // TensorFlow's guide used this folder for cuDNN.
    } else {
        for (const char* start : {"cudnn", "TensorRT"}) {
            append(roots, host.entries("/usr/local", start));
            append(roots, host.entries("/opt", start));
        }
    }
    return roots;
}

} // namespace

Strings nvidia_wheel_folders(const Host& host, const std::string& site) {
    Strings folders;
    for (const auto& product : host.entries(host.paths().join(site, "nvidia"))) {
        for (const auto& inner :
             host.is_windows() ? Strings{"bin", "bin/x86_64", "bin/x64"} : Strings{"lib"}) {
            if (std::string folder = host.paths().join(product, inner); host.is_folder(folder)) {
                folders.push_back(std::move(folder));
            }
        }
    }
    return folders;
}

std::vector<InstalledLibrary> collect_libraries(Collector& collector, const Snapshot& snapshot) {
    const Host& host = collector.host();
    Inventory inventory(collector);
    for (const auto& prefix : conda_prefixes(host, snapshot)) {
        inventory.scan_root(host.is_windows() ? host.paths().join(prefix, "Library") : prefix,
                            Origin::Conda);
    }
    if (snapshot.python) {
        scan_python(host, *snapshot.python, inventory);
    }
    for (const auto& toolkit : snapshot.toolkits) {
        inventory.scan_root(toolkit.folder, toolkit.origin);
    }
    scan_search_path(host, snapshot.system, inventory);
    for (const auto& variable : snapshot.system.variables) {
        if (has_text(lower(variable.name), "cudnn")) {
            for (const auto& root : host.paths().split_list(variable.value)) {
                inventory.scan_root(root, Origin::Variable);
            }
        }
    }
    for (const auto& root : usual_archive_folders(host, snapshot.system)) {
        inventory.scan_root(root, Origin::DefaultFolder);
    }
    return inventory.take();
}

} // namespace cudoctor
