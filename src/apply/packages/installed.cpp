#include "apply/packages/installed.hpp"

#include "apply/transaction/files.hpp"
#include "base/lists.hpp"
#include "collect/files/folders.hpp"
#include "formats/python/wheel_record.hpp"

namespace cudoctor {

std::string site_holding(const Paths& paths, const std::string& path) {
    std::string site;
    for (std::string folder = path; paths.is_absolute(folder) && paths.parent(folder) != folder;) {
        folder = paths.parent(folder);
        if (const std::string name = lower(paths.name(folder));
            name == "site-packages" || name == "dist-packages") {
            site = folder;
        }
    }
    return site;
}

std::string file_list_of(const Paths& paths, const Package& package) {
    return paths.join(package.metadata,
                      package.metadata.ends_with(".egg-info") ? "installed-files.txt" : "RECORD");
}

Strings listed_files(const Host& host, const Package& package, const std::string& list) {
    const auto text = host.read_local_text(list);
    if (!text) {
        throw Failure(Message("repair.no-record").with("path", package.metadata));
    }
    const bool is_egg = package.metadata.ends_with(".egg-info");
    Strings files = is_egg ? split_lines(*text) : read_record_paths(*text);
    for (auto& file : files) {
        file = host.paths().absolute(file, is_egg ? package.metadata : package.site);
    }
    return files;
}

Strings removable_files(const Host& host, const Package& package, const std::string& top) {
    const Paths paths = host.paths();
    Strings files = listed_files(host, package, file_list_of(paths, package));
    std::erase_if(files, [&](const std::string& path) { return !paths.is_within(path, top); });
    append(files, files_under(host, package.metadata).value_or(Strings()));
    append(files, compiled_files_of(host, files));
    return files;
}

} // namespace cudoctor
