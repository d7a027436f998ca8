#include "apply/nvidia/archive.hpp"

#include "apply/nvidia/archive_guard.hpp"
#include "formats/archive/tar.hpp"
#include "formats/archive/zip.hpp"

namespace cudoctor {
namespace {

using Kind = ArchiveEntry::Kind;
/// A producer passes an entry's content to `Write`, and throws FormatError if it is damaged.
using Producer = std::function<void(const Write&)>;
using Visitor = std::function<void(const ArchiveEntry&, const Producer&)>;

ArchiveEntry entry_of(const ZipEntry& member) {
    constexpr unsigned type_mask = 0170000;
    constexpr unsigned link_type = 0120000;
    const bool link = (member.unix_mode & type_mask) == link_type;
    const bool folder = member.name.ends_with('/') || member.name.ends_with('\\');
    const Kind kind = link ? Kind::Link : Kind::File;
    return {member.name, folder ? Kind::Folder : kind, member.size,
            (member.unix_mode & 0100U) != 0};
}

void visit_zip(const File& file, std::span<char> buffer, const Visitor& visit) {
    constexpr std::uint64_t longest_target = 4096;
    const auto members = read_zip_directory(file);
    require(static_cast<bool>(members), members ? FileError::Malformed : members.error());
    for (const auto& member : *members) {
        const Producer produce = [&](const Write& write) {
            require(ZipMember(file, member).unpack(buffer, write), FileError::Malformed);
        };
        ArchiveEntry entry = entry_of(member);
        if (entry.kind == Kind::Link) {
            require(member.size <= longest_target, FileError::Malformed);
            produce([&](std::string_view bytes) { entry.target += bytes; });
        }
        visit(entry, produce);
    }
}

void visit_packed(const RepairContext& context, const std::string& path, const Visitor& visit) {
    const auto file = require_open(*context.host, path);
    std::string buffer(chunk_size, '\0');
    const auto done = guarded([&] {
        const FileSignature signature = signature_of(read_start(*file).value_or(""));
        if (signature == FileSignature::Zip) {
            visit_zip(*file, buffer, visit);
        } else {
            read_tar(*file, signature, [&](const ArchiveEntry& entry, ByteSource& content) {
                visit(entry, [&](const Write& write) { drain(content, buffer, write); });
            });
        }
        return true;
    });
    if (!done) {
        throw cannot_read(path, done.error());
    }
}

void list_folder(const RepairContext& context, const std::string& folder, const std::string& prefix,
                 std::vector<ArchiveEntry>& entries) {
    for (const auto& path : context.host->entries(folder)) {
        const DiskEntry found = context.editor->look(path);
        const std::string name = prefix + context.paths().name(path);
        if (found.kind == DiskEntry::Kind::Folder) {
            list_folder(context, path, name + "/", entries);
        } else if (found.kind == DiskEntry::Kind::Link) {
            entries.push_back({.name = name, .kind = Kind::Link, .target = found.link_target});
        } else {
            entries.push_back(
                {name, found.kind == DiskEntry::Kind::File ? Kind::File : Kind::Other, found.size});
        }
    }
}

} // namespace

Archive::Archive(const RepairContext& context, const InspectedFile& file)
    : context_(&context), file_(&file), entries_(file.tar_entries) {
    if (context.host->is_folder(file.path)) {
        list_folder(context, file.path, "", entries_);
    } else if (entries_.empty()) {
        visit_packed(context, file.path,
                     [&](const ArchiveEntry& entry, const Producer& /*content*/) {
                         entries_.push_back(entry);
                     });
    }
    entries_ = guard_entries(std::move(entries_), context.host->facts().os);
}

std::map<std::string, std::string> Archive::unpack(const std::string& scratch) const {
    const Paths paths = context_->paths();
    std::map<std::string, std::string> sources;
    std::uint64_t total = 0;
    for (const auto& entry : entries_) {
        total += entry.size;
        if (entry.kind == Kind::File) {
            sources[entry.name] = paths.join(file_->path, entry.name);
        }
    }
    if (context_->host->is_folder(file_->path)) {
        return sources;
    }
    // The unpacked files are numbered, so no name from the archive is used as a path.
    require_space(*context_, scratch, total);
    std::size_t number = 0;
    std::uint64_t done = 0;
    sources.clear();
    visit_packed(*context_, file_->path, [&](const ArchiveEntry& entry, const Producer& produce) {
        if (entry.kind != Kind::File) {
            return;
        }
        const std::string path = paths.join(scratch, std::to_string(++number));
        context_->editor->write(path, entry.executable ? runnable_mode : plain_mode,
                                Durability::Lazy, [&](const Write& write) {
                                    produce([&](std::string_view bytes) {
                                        done += bytes.size();
                                        require(done <= total, FileError::Malformed);
                                        write(bytes);
                                        if (context_->progress) {
                                            context_->progress(file_->name, done, total);
                                        }
                                    });
                                });
        sources[safe_entry_name(entry.name, context_->host->facts().os)] = path;
    });
    return sources;
}

} // namespace cudoctor
