#include "collect/python/packages.hpp"

#include <algorithm>

#include "formats/python/wheel_record.hpp"
#include "tables/packages.hpp"

namespace cudoctor {

std::optional<Package> package_at(const Paths& paths, const std::string& metadata) {
    const std::string name = paths.name(metadata);
    // An interrupted pip leaves names like "~orch-2.6.0.dist-info", and pip ignores them too.
    if ((!name.ends_with(".dist-info") && !name.ends_with(".egg-info")) || name.starts_with('~')) {
        return std::nullopt;
    }
    const Strings fields = split(name.substr(0, name.rfind('.')), '-');
    return Package{normal_package_name(fields[0]), fields.size() > 1 ? fields[1] : "",
                   paths.parent(metadata), metadata};
}

std::string read_metadata(Collector& collector, const Package& package, std::string_view file) {
    return collector.text(collector.paths().join(package.metadata, file));
}

std::vector<Package> read_packages(Collector& collector, const Strings& import_path) {
    std::vector<Package> packages;
    for (const auto& site : import_path) {
        Strings names = collector.value_or_note(collector.host().list(site), site);
        std::ranges::sort(names);
        for (const auto& name : names) {
            if (auto package = package_at(collector.paths(), collector.paths().join(site, name))) {
                if (package->version.empty()) {
                    // The .egg-info of a source folder has its version only inside.
                    const std::string fields = read_metadata(collector, *package, "PKG-INFO");
                    package->version = trim(before(after(fields, "\nVersion:"), "\n"));
                }
                packages.push_back(std::move(*package));
            }
        }
    }
    return packages;
}

std::vector<Dependency> read_dependencies(Collector& collector, const Package& package,
                                          const Version& python, const std::string& extra) {
    const auto& host = collector.host().facts();
    return parse_dependencies(read_metadata(collector, package, "METADATA"),
                              {host.os, python, extra, host.architecture});
}

Strings read_installed_files(Collector& collector, const Package& package) {
    return read_record_paths(read_metadata(collector, package, "RECORD"));
}

Version conda_package_version(const Host& host, const std::string& prefix, std::string_view name) {
    const std::string start = std::string(name) + "-";
    for (const auto& record :
         host.entries(host.paths().join(prefix, "conda-meta"), start, ".json")) {
        if (Version version = Version::parse(host.paths().name(record).substr(start.size()));
            version.known()) {
            return version;
        }
    }
    return {};
}

std::map<std::string, std::string> read_assignments(std::string_view source) {
    std::map<std::string, std::string> values;
    for (const auto& line : split_lines(source)) {
        if (!has_text(line, "=") || (!is_letter(line.front()) && line.front() != '_')) {
            continue;
        }
        const auto [left, right] = split_pair(before(line, "#"), '=');
        const std::string_view value = trim(right, "'\"");
        values.emplace(trim(before(left, ":")), value == "None" || value == "False" ? "" : value);
    }
    return values;
}

} // namespace cudoctor
