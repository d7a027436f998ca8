#include "apply/nvidia/placement.hpp"

#include <algorithm>

#include "apply/nvidia/archive.hpp"
#include "apply/nvidia/archive_guard.hpp"
#include "apply/nvidia/toolkits.hpp"
#include "base/lists.hpp"
#include "collect/files/file_name.hpp"

namespace cudoctor {
namespace {

using Kind = ArchiveEntry::Kind;

bool is_standard_folder(std::string_view name) {
    return contains(Strings{"bin", "include", "lib", "lib64"}, lower(name));
}

class Layout {
public:
    Layout(const Host& host, const InspectedFile& file, const Archive& archive,
           const Destination& destination)
        : host_(&host), paths_(host.paths()), destination_(&destination),
          product_(file.build.product.empty() ? "nvidia" : file.build.product),
          is_wheel_(file.kind == FileKind::Wheel) {
        const auto& entries = archive.entries();
        const std::string top = shared_top_folder(entries);
        has_top_ = !top.empty() && !is_standard_folder(before(top, "/"));
        for (const std::size_t parts : {1U, 2U}) {
            const std::string release =
                destination.toolkit ? destination.toolkit->version.first(parts).text() : "";
            if (std::ranges::any_of(entries, [&](const ArchiveEntry& entry) {
                    return has_text(entry.name, "lib/" + release + "/");
                })) {
                build_ = release;
            }
        }
    }

    /// TensorRT's lib, bin and include link into its `targets` folder. A toolkit must keep its own.
    bool is_link_to_standard_folder(const ArchiveEntry& entry) const {
        const Strings parts = parts_of(entry.name);
        return destination_->toolkit && entry.kind == Kind::Link && parts.size() == 1 &&
               is_standard_folder(parts.front());
    }

    std::string path_of(const std::string& name) const {
        Strings parts = parts_of(name);
        if (is_wheel_ && names_library(name)) { // It has them in a Python package's folder.
            parts = {host_->is_windows() ? "bin" : "lib", parts.back()};
        }
        if (!destination_->toolkit) {
            return paths_.join(destination_->folder, join(parts, "/"));
        }
        const std::string top = parts.empty() ? "" : lower(parts.front());
        const bool per_cuda = parts.size() > 2 && top == "lib" && is_digit(parts[1].front());
        // The archive must not overwrite the toolkit's own licence and samples.
        if (!is_standard_folder(top) || (per_cuda && parts[1] != build_)) {
            return paths_.join(destination_->folder, product_ + "/" + join(parts, "/"));
        }
        const bool inner = per_cuda || (parts.size() > 2 && lower(parts[1]) == "x64");
        parts.erase(parts.begin(), parts.begin() + (inner ? 2 : 1));
        return paths_.join(host_->real_path(folder_for(top, lower(name))), join(parts, "/"));
    }

private:
    Strings parts_of(const std::string& name) const {
        Strings parts = split(name, '/');
        parts.erase(parts.begin(), parts.begin() + (has_top_ ? 1 : 0));
        if (destination_->toolkit && parts.size() > 2 && parts[0] == "targets" &&
            is_standard_folder(parts[2])) {
            parts.erase(parts.begin(), parts.begin() + 2);
        }
        return parts;
    }

    std::string folder_for(const std::string& top, const std::string& name) const {
        const Toolkit& toolkit = destination_->toolkit.value();
        if (host_->is_windows() ? name.ends_with(".dll") : top.starts_with("lib")) {
            return library_folder_of(*host_, toolkit);
        }
        return paths_.join(toolkit.folder, top.starts_with("lib") ? "lib/x64" : top);
    }

    const Host* host_;
    Paths paths_;
    const Destination* destination_;
    std::string product_;
    bool is_wheel_;
    bool has_top_ = false;
    std::string build_; ///< If lib/ has a folder per CUDA version, this names the one to use.
};

/// Old files must go: ldconfig links a soname to the highest version, so the releases would mix.
void retire_older_release(const Host& host, const Strings& placed, Changes& changes) {
    const Paths paths = host.paths();
    const auto family = [&](const std::string& path) {
        return std::tuple(paths.parent(path), component_of(paths.name(path)),
                          LibraryName::parse(paths.name(path)).number.major());
    };
    std::vector<decltype(family(""))> families;
    for (const auto& path : placed) {
        if (const auto own = family(path); std::get<1>(own) != nullptr && std::get<2>(own) > 0) {
            add_once(families, own);
        }
    }
    for (const auto& own : families) {
        for (const auto& path : host.entries(std::get<0>(own))) {
            const bool replaced = std::ranges::any_of(placed, [&](const std::string& other) {
                return LibraryName::parse(paths.name(other)).stem ==
                       LibraryName::parse(paths.name(path)).stem;
            });
            if (replaced && family(path) == own && !changes.files().contains(paths.key(path))) {
                changes.take_away(path);
            }
        }
    }
}

} // namespace

void add_linker_names(const Paths& paths, const Strings& files, Changes& changes) {
    for (const auto& path : files) {
        const std::string name = paths.name(path);
        const std::string link =
            paths.join(paths.parent(path), std::string(before(name, ".so.")) + ".so");
        if (name.starts_with("lib") && has_text(name, ".so.") &&
            !changes.files().contains(paths.key(link))) {
            changes.put(link, {Content::Kind::LinkTo, name});
        }
    }
}

Strings place_archive(Transaction& transaction, const InspectedFile& file,
                      const Destination& destination) {
    const RepairContext& context = transaction.context();
    const Paths paths = context.paths();
    const Archive archive(context, file);
    require_rights(context, destination.folder);
    transaction.lock(destination.folder);
    const Layout layout(*context.host, file, archive, destination);
    const auto sources = archive.unpack(transaction.scratch_folder());
    Changes changes(paths);
    Strings files;
    for (const auto& entry : archive.entries()) {
        const std::string path = layout.path_of(entry.name);
        if (entry.kind == Kind::Link) {
            if (!layout.is_link_to_standard_folder(entry)) {
                changes.put(path,
                            {Content::Kind::LinkTo,
                             paths.relative(layout.path_of(entry.target), paths.parent(path))});
            }
            continue;
        }
        const auto source = sources.find(entry.kind == Kind::HardLink ? entry.target : entry.name);
        if (source == sources.end()) {
            throw cannot_read(file.path, FileError::Malformed);
        }
        changes.put(path, {Content::Kind::CopyOf, source->second});
        files.push_back(path);
    }
    if (file.kind == FileKind::Wheel) {
        add_linker_names(paths, files, changes);
    }
    retire_older_release(*context.host, files, changes);
    transaction.apply(changes);
    return files;
}

} // namespace cudoctor
