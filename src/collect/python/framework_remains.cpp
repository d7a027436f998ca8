#include "collect/python/framework_remains.hpp"

#include <algorithm>

namespace cudoctor {
namespace {

/// A clean uninstall may leave caches and links behind, but no module.
bool holds_modules(const Host& host, const std::string& folder, int depth) {
    const auto names = host.list(folder);
    if (!names) {
        return names.error() == FileError::Denied;
    }
    return std::ranges::any_of(*names, [&](const std::string& name) {
        return name.ends_with(".py") || name.ends_with(".pyd") ||
               (name.ends_with(".so") && has_text(name, ".cpython-")) ||
               (depth > 0 && !has_text(name, ".") &&
                holds_modules(host, host.paths().join(folder, name), depth - 1));
    });
}

std::string find_trace(const Host& host, const Python& python, const FrameworkProfile& profile) {
    const Paths paths = host.paths();
    for (const auto& site : python.import_path) {
        // A project on PYTHONPATH may have a folder of scripts by that name.
        if (!site.ends_with("-packages")) {
            continue;
        }
        if (std::string folder = paths.join(site, profile.module); holds_modules(host, folder, 1)) {
            return folder;
        }
        if (std::string link = paths.join(site, profile.module + ".egg-link"); host.is_file(link)) {
            return link;
        }
    }
    for (const auto& name : profile.packages) {
        if (const Package* const package = python.package(name)) {
            return package->metadata;
        }
    }
    return {};
}

} // namespace

std::vector<FrameworkRemains> find_framework_remains(Collector& collector, const Python& python,
                                                     const std::vector<Consumer>& found) {
    std::vector<FrameworkRemains> remains;
    for (const auto& profile : framework_profiles()) {
        if (std::ranges::count(found, profile.id, &Consumer::id) > 0) {
            continue;
        }
        if (std::string path = find_trace(collector.host(), python, profile); !path.empty()) {
            remains.push_back({profile.id, std::move(path)});
        }
    }
    return remains;
}

} // namespace cudoctor
