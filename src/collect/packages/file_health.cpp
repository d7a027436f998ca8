#include "collect/packages/file_health.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/lists.hpp"
#include "collect/python/packages.hpp"
#include "tables/libraries.hpp"

namespace cudoctor {
namespace {

/// Several packages install the same empty or nearly empty __init__.py into a shared folder.
bool is_placeholder(const CodeFile& file) {
    constexpr std::int64_t size_limit = 1024;
    return file.name() == "__init__.py" &&
           parse_integer(after(file.details, ",")).value_or(size_limit) < size_limit;
}

/// People strip headers and tests to save space, and packages share stray top-level files.
std::vector<const CodeFile*> files_needed_to_run(const PackageFiles& contents) {
    const bool is_nvidias = component_of_package(contents.package->name) != nullptr;
    const std::string folder = replace_all(contents.module, ".", "/");
    std::vector<const CodeFile*> needed;
    for (const auto& file : contents.files) {
        const bool is_own = file.path.starts_with(folder) && !folder.empty() &&
                            has_text("./", file.path.substr(folder.size(), 1));
        if (is_nvidias ? component_of(file.name()) != nullptr
                       : (is_own || !file.is_source()) && !is_extra_file(file.path)) {
            needed.push_back(&file);
        }
    }
    return needed;
}

std::string_view folder_of(const CodeFile& file) {
    return file.path.substr(0, std::max<std::size_t>(file.path.rfind('/') + 1, 1) - 1);
}

/// RECORD describes the files only if pip or uv wrote it.
bool has_reliable_list(const Host& host, const PackageFiles& contents) {
    const Package& package = *contents.package;
    if (!has_text(contents.list, ",")) {
        return package.from_conda;
    }
    const std::string installer(
        trim(host.read_bytes(host.paths().join(package.metadata, "INSTALLER")).value_or("")));
    return !package.from_conda && installer != "conda" && installer != "rpm" &&
           installer != "debian";
}

bool is_lost(const Host& host, const PackageFiles& contents, const CodeFile& file,
             const FolderListings::Listing& listing) {
    // Some deployments keep only the bytecode, and Windows ignores the case of names.
    return !listing.has(file.name()) && !listing.is_denied &&
           !listing.has(std::string(file.name()) + "c") &&
           host.kind(host.paths().join(contents.root, file.path)) == EntryKind::Missing;
}

void note_overlap(const PackageFiles& one, const PackageFiles& other, std::string_view file,
                  std::vector<FileOverlap>& overlaps) {
    FileOverlap* known = find_first(overlaps, [&](const FileOverlap& overlap) {
        return contains(overlap.packages, one.package->name) &&
               before(overlap.file, "/") == before(file, "/");
    });
    if (known == nullptr) {
        known = &overlaps.emplace_back(FileOverlap{{one.package->name}, std::string(file)});
    }
    add_once(known->packages, other.package->name);
}

} // namespace

bool belongs_to_distribution(const Package& package) {
    return package.site.starts_with("/usr/lib");
}

void add_half_removed(const Host& host, const std::vector<CondaRecord>& records, Python& python) {
    const Paths paths = host.paths();
    for (const auto& record : records) {
        auto package = record.metadata.empty()
                           ? std::nullopt
                           : package_at(paths, paths.join(python.site, record.metadata));
        if (!package || python.package(package->name) != nullptr) {
            continue;
        }
        // After a complete uninstall, no Python file of the package is left.
        if (std::ranges::any_of(split_lines(record.files), [&](const std::string& file) {
                return file.ends_with(".py") && !file.ends_with("__init__.py") &&
                       !is_extra_file(file) && host.is_file(paths.join(python.site, file));
            })) {
            package->from_conda = true;
            python.packages.push_back(std::move(*package));
        }
    }
}

void find_lost_files(const Host& host, const InstalledFiles& installed, FolderListings& listings) {
    struct Run {
        const PackageFiles* contents;
        std::vector<const CodeFile*> files;
    };
    Strings folders;
    std::vector<Run> runs;
    for (const auto& contents : installed.packages()) {
        std::map<std::string_view, std::vector<const CodeFile*>> by_folder;
        for (const CodeFile* file : files_needed_to_run(contents)) {
            by_folder[folder_of(*file)].push_back(file);
        }
        for (auto& [folder, files] : by_folder) {
            folders.push_back(folder.empty() ? contents.root
                                             : host.paths().join(contents.root, folder));
            runs.push_back({&contents, std::move(files)});
        }
    }
    listings.prefetch(folders);
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const auto& [contents, files] = runs[i];
        const FolderListings::Listing& listing = listings.of(folders[i]);
        for (const CodeFile* file : files) {
            const bool is_needless = is_placeholder(*file) && listing.exists && files.size() == 1;
            if (!is_needless && is_lost(host, *contents, *file, listing)) {
                contents->package->lost_files.emplace_back(file->path);
            }
        }
    }
    for (const auto& contents : installed.packages()) {
        if (!contents.package->lost_files.empty() && !has_reliable_list(host, contents)) {
            contents.package->lost_files.clear();
        }
    }
}

std::vector<FileOverlap> find_overlaps(const InstalledFiles& installed) {
    std::set<const PackageFiles*> sharing;
    for (const auto& [top, owners] : installed.by_top()) {
        sharing.insert(owners.begin(), owners.size() > 1 ? owners.end() : owners.begin());
    }
    std::vector<FileOverlap> overlaps;
    using Claim = std::pair<const PackageFiles*, std::string_view>;
    std::unordered_map<std::string_view, Claim> claims;
    for (const auto& contents : installed.packages()) {
        for (const CodeFile* file : sharing.contains(&contents) ? files_needed_to_run(contents)
                                                                : std::vector<const CodeFile*>()) {
            const auto [first, details] =
                claims.try_emplace(file->path, &contents, file->details).first->second;
            if (first->package->name != contents.package->name && first->root == contents.root &&
                (details != file->details || details.empty()) && !is_placeholder(*file)) {
                note_overlap(*first, contents, file->path, overlaps);
            }
        }
    }
    return overlaps;
}

} // namespace cudoctor
