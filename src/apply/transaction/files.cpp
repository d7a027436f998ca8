#include "apply/transaction/files.hpp"

#include <map>
#include <set>

namespace cudoctor {

using Kind = DiskEntry::Kind;

void make_folders(const RepairContext& context, const std::string& path) {
    if (!context.host->is_folder(path)) {
        if (const std::string parent = context.paths().parent(path); parent != path) {
            make_folders(context, parent);
        }
        context.editor->make_folder(path, std::nullopt);
    }
}

void remove_if_present(const RepairContext& context, const std::string& path) {
    if (context.editor->look(path).exists()) {
        context.editor->remove(path);
    }
}

void remove_tree(const RepairContext& context, const std::string& path) {
    if (context.editor->look(path).kind == Kind::Folder) {
        for (const auto& entry : context.host->entries(path)) {
            remove_tree(context, entry);
        }
    }
    remove_if_present(context, path);
}

void write_new(const RepairContext& context, const std::string& path, std::string_view content,
               unsigned mode) {
    context.editor->write(path, mode, Durability::Lazy,
                          [&](const Write& write) { write(content); });
}

void remove_if_empty(const RepairContext& context, const std::string& folder) {
    if (context.editor->look(folder).kind == Kind::Folder &&
        context.host->entries(folder).empty()) {
        context.editor->remove(folder);
    }
}

void remove_empty_parents(const RepairContext& context, const std::string& path,
                          const std::string& top) {
    const Paths paths = context.paths();
    for (std::string folder = paths.parent(path);
         paths.is_within(folder, top) && !paths.same(folder, top); folder = paths.parent(folder)) {
        remove_if_empty(context, folder);
    }
}

std::uint64_t size_of_tree(const RepairContext& context, const std::string& path) {
    const DiskEntry entry = context.editor->look(path);
    std::uint64_t size = entry.size;
    for (const auto& inner : entry.kind == Kind::Folder ? context.host->entries(path) : Strings()) {
        size += size_of_tree(context, inner);
    }
    return size;
}

void copy_whole(const RepairContext& context, const std::string& from, const std::string& to,
                Durability durability) {
    remove_if_present(context, draft_of(to));
    context.editor->copy(from, draft_of(to), durability);
    context.editor->rename(draft_of(to), to);
}

void move_entry(const RepairContext& context, const std::string& from, const std::string& to) {
    Editor& editor = *context.editor;
    if (editor.rename(from, to)) {
        return;
    }
    if (const DiskEntry entry = editor.look(from); entry.kind == Kind::Link) {
        editor.make_link(to, entry.link_target);
    } else {
        copy_whole(context, from, to, Durability::Flushed);
    }
    editor.remove(from);
}

std::string existing_ancestor(const Host& host, std::string path) {
    while (!host.is_folder(path) && host.paths().parent(path) != path) {
        path = host.paths().parent(path);
    }
    return path;
}

void require_rights(const RepairContext& context, const std::string& folder) {
    if (const std::string existing = existing_ancestor(*context.host, folder);
        !context.editor->may_write_in(existing)) {
        throw Failure(context.host->is_windows()
                          ? Message("repair.no-rights-windows").with("path", existing)
                          : Message("repair.no-rights").with("path", existing));
    }
}

void require_space(const RepairContext& context, const std::string& folder, std::uint64_t bytes) {
    const std::string existing = existing_ancestor(*context.host, folder);
    if (const std::uint64_t free = context.editor->volume_of(existing).free_bytes;
        free < bytes + megabyte) {
        throw Failure(Message("repair.no-space")
                          .with("path", existing)
                          .with("needed", static_cast<std::int64_t>(bytes / megabyte + 2))
                          .with("free", static_cast<std::int64_t>(free / megabyte)));
    }
}

std::unique_ptr<File> require_open(const Host& host, const std::string& path) {
    auto file = host.open(path);
    if (!file) {
        throw cannot_read(path, file.error());
    }
    return std::move(*file);
}

std::string sha256_of(const RepairContext& context, const std::string& path) {
    const auto file = require_open(*context.host, path);
    const auto digest =
        guarded([&] { return hash_file(*file, context.paths().name(path), context.progress); });
    if (!digest) {
        throw cannot_read(path, digest.error());
    }
    return *digest;
}

std::string digest_of(const RepairContext& context, const std::string& path) {
    const DiskEntry entry = context.editor->look(path);
    switch (entry.kind) {
    case Kind::Missing:
        return {};
    case Kind::File:
        return "sha256:" + sha256_of(context, path);
    case Kind::Link:
        return "link:" + entry.link_target;
    default:
        return "other";
    }
}

bool have_same_content(const RepairContext& context, const std::string& one,
                       const std::string& other) {
    return context.editor->look(one).size == context.editor->look(other).size &&
           digest_of(context, one) == digest_of(context, other);
}

bool is_compiled_python(const Paths& paths, const std::string& path) {
    return path.ends_with(".pyc") && paths.name(paths.parent(path)) == "__pycache__";
}

Strings compiled_files_of(const Host& host, const Strings& files) {
    const Paths paths = host.paths();
    std::map<std::string, std::set<std::string>> modules; // The keys are folders.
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
