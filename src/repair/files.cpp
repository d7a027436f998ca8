#include "repair/files.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace cudoctor {

using Kind = DiskEntry::Kind;

void make_folders(const Workshop& shop, const std::string& path) {
    if (!shop.host->is_folder(path)) {
        if (const std::string parent = shop.paths().parent(path); parent != path) {
            make_folders(shop, parent);
        }
        shop.editor->make_folder(path, std::nullopt);
    }
}

void remove_if_present(const Workshop& shop, const std::string& path) {
    if (shop.editor->look(path).exists()) {
        shop.editor->remove(path);
    }
}

void remove_tree(const Workshop& shop, const std::string& path) {
    if (shop.editor->look(path).kind == Kind::Folder) {
        for (const auto& entry : shop.host->entries(path)) {
            remove_tree(shop, entry);
        }
    }
    remove_if_present(shop, path);
}

void write_new(const Workshop& shop, const std::string& path, std::string_view content,
               unsigned mode) {
    shop.editor->write(path, mode, Durability::Lazy, [&](const Write& write) { write(content); });
}

void remove_if_empty(const Workshop& shop, const std::string& folder) {
    if (shop.editor->look(folder).kind == Kind::Folder && shop.host->entries(folder).empty()) {
        shop.editor->remove(folder);
    }
}

void remove_empty_parents(const Workshop& shop, const std::string& path, const std::string& top) {
    const Paths paths = shop.paths();
    for (std::string folder = paths.parent(path);
         paths.is_within(folder, top) && !paths.same(folder, top); folder = paths.parent(folder)) {
        remove_if_empty(shop, folder);
    }
}

std::uint64_t size_of_tree(const Workshop& shop, const std::string& path) {
    const DiskEntry entry = shop.editor->look(path);
    std::uint64_t size = entry.size;
    for (const auto& inner : entry.kind == Kind::Folder ? shop.host->entries(path) : Strings()) {
        size += size_of_tree(shop, inner);
    }
    return size;
}

void copy_whole(const Workshop& shop, const std::string& from, const std::string& to,
                Durability durability) {
    remove_if_present(shop, draft_of(to));
    shop.editor->copy(from, draft_of(to), durability);
    shop.editor->rename(draft_of(to), to);
}

void move_entry(const Workshop& shop, const std::string& from, const std::string& to) {
    Editor& editor = *shop.editor;
    if (editor.rename(from, to)) {
        return;
    }
    if (const DiskEntry entry = editor.look(from); entry.kind == Kind::Link) {
        editor.make_link(to, entry.link_target);
    } else {
        copy_whole(shop, from, to, Durability::Flushed);
    }
    editor.remove(from);
}

std::string existing_ancestor(const Host& host, std::string path) {
    while (!host.is_folder(path) && host.paths().parent(path) != path) {
        path = host.paths().parent(path);
    }
    return path;
}

void require_rights(const Workshop& shop, const std::string& folder) {
    if (const std::string existing = existing_ancestor(*shop.host, folder);
        !shop.editor->may_write_in(existing)) {
        throw Failure(shop.host->is_windows()
                          ? Message("repair.no-rights-windows").with("path", existing)
                          : Message("repair.no-rights").with("path", existing));
    }
}

void require_space(const Workshop& shop, const std::string& folder, std::uint64_t bytes) {
    constexpr std::uint64_t megabyte = 1000000;
    const std::string existing = existing_ancestor(*shop.host, folder);
    if (const std::uint64_t free = shop.editor->volume_of(existing).free_bytes;
        free < bytes + megabyte) {
        throw Failure(Message("repair.no-space")
                          .with("path", existing)
                          .with("needed", static_cast<std::int64_t>(bytes / megabyte + 2))
                          .with("free", static_cast<std::int64_t>(free / megabyte)));
    }
}

std::string sha256_of(const Workshop& shop, const std::string& path) {
    const auto file = shop.host->open(path);
    const auto digest = guarded([&] {
        require(static_cast<bool>(file), file ? FileError::ReadFailed : file.error());
        return hash_file(**file, shop.paths().name(path), shop.progress);
    });
    if (!digest) {
        throw cannot_read(path, digest.error());
    }
    return *digest;
}

std::string digest_of(const Workshop& shop, const std::string& path) {
    const DiskEntry entry = shop.editor->look(path);
    switch (entry.kind) {
    case Kind::Missing:
        return {};
    case Kind::File:
        return "sha256:" + sha256_of(shop, path);
    case Kind::Link:
        return "link:" + entry.link_target;
    default:
        return "other";
    }
}

bool have_same_content(const Workshop& shop, const std::string& one, const std::string& other) {
    return shop.editor->look(one).size == shop.editor->look(other).size &&
           digest_of(shop, one) == digest_of(shop, other);
}

bool is_compiled_python(const Paths& paths, const std::string& path) {
    return path.ends_with(".pyc") && paths.name(paths.parent(path)) == "__pycache__";
}

Strings compiled_files_of(const Host& host, const Strings& files) {
    const Paths paths = host.paths();
    std::map<std::string, std::set<std::string>> modules; // By folder.
    for (const auto& file : files) {
        if (file.ends_with(".py")) {
            modules[paths.parent(file)].emplace(before(paths.name(file), "."));
        }
    }
    Strings compiled;
    for (const auto& [folder, names] : modules) {
        for (auto& path : host.entries(paths.join(folder, "__pycache__"), "", ".pyc")) {
            if (names.contains(std::string(before(paths.name(path), ".")))) {
                compiled.push_back(std::move(path));
            }
        }
    }
    return compiled;
}

} // namespace cudoctor
