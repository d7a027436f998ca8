#include "collect/files/inspect.hpp"

#include <algorithm>
#include <set>

#include "base/lists.hpp"
#include "collect/files/file_name.hpp"
#include "collect/files/folders.hpp"
#include "collect/files/model.hpp"
#include "collect/files/reconcile.hpp"
#include "formats/signature.hpp"

namespace cudoctor {
namespace {

using Files = std::vector<InspectedFile>;

Message cannot_read(const std::string& path, FileError reason) {
    return Message("inspect.cannot-read")
        .with("path", path)
        .with("reason", Message::of("file-error", reason));
}

void find_proper_name(const Host& host, InspectedFile& file) {
    if (file.kind != FileKind::Wheel || file.is_broken() || file.build.tags.empty()) {
        return;
    }
    std::string name = file.named.wheel_name;
    if (file.named.build.package != file.build.package) {
        name = join({replace_all(file.build.package, "-", "_"), file.build.version,
                     compress_wheel_tags(file.build.tags) + ".whl"},
                    "-");
    }
    // The new name is built from the file's content, so it must not lead out of the folder.
    if (name != file.name && name.find_first_of("/\\:") == std::string::npos) {
        file.rename_to = host.paths().join(host.paths().parent(file.path), name);
        file.rename_taken = host.kind(file.rename_to) != EntryKind::Missing &&
                            !host.paths().same(file.rename_to, file.path);
    }
}

InspectedFile inspect_open(const Host& host, const std::string& path, const File& file,
                           const Progress& progress) {
    InspectedFile result = inspect_file(path, host.paths().name(path), file, progress);
    // aria2 writes under the final name, and keeps a control file beside it until it is done.
    const bool unfinished = names_unfinished_download(result.name) || host.is_file(path + ".aria2");
    if (unfinished && result.integrity == Integrity::Unchecked) {
        result.integrity = Integrity::CutShort;
        result.faults = {{Fault::Kind::NoEnd}};
    }
    find_proper_name(host, result);
    return result;
}

/// A document may be a zip too, so a file in a folder needs a known extension or must be a program.
bool is_worth_reading(const Host& host, const std::string& path, const File* file) {
    const std::string name = lower(host.paths().name(path));
    if (has_file_ending(name) || names_unfinished_download(name) || host.is_file(path + ".aria2") ||
        name.ends_with(".run") || name.ends_with(".deb") || name.ends_with(".7z")) {
        return true;
    }
    return file != nullptr && !has_text(name, ".") &&
           signature_of(read_start(*file).value_or("")) == FileSignature::Elf;
}

std::optional<InspectedFile> inspect_found(const Host& host, const std::string& path,
                                           const Progress& progress) {
    const std::string name = host.paths().name(path);
    const auto file = host.open(path);
    if (!is_worth_reading(host, path, file ? file->get() : nullptr)) {
        return std::nullopt;
    }
    if (!file) {
        return InspectedFile{.path = path, .name = name, .faults = {{Fault::Kind::Unreadable}}};
    }
    InspectedFile result = inspect_open(host, path, **file, progress);
    const bool of_interest = result.kind != FileKind::Unknown || !result.faults.empty();
    return of_interest ? std::optional(std::move(result)) : std::nullopt;
}

Strings left_over(Strings paths, const Files& files) {
    std::set<std::string> taken;
    for (const auto& file : files) {
        taken.insert(file.path);
        if (file.model) {
            taken.insert({file.model->graph_file.path, file.model->weights_file.path});
        }
    }
    std::erase_if(paths, [&](const std::string& path) { return taken.contains(path); });
    return paths;
}

Result<Files> inspect_folder(const Host& host, const std::string& folder, Strings& skipped,
                             const Progress& progress) {
    if (const auto listed = host.list(folder); !listed) {
        return cannot_read(folder, listed.error());
    }
    Files files;
    const auto holds_loose_files = [&](const std::string& path) {
        auto unpacked = inspect_unpacked(host, path);
        if (unpacked) {
            files.push_back(*unpacked);
        }
        return !unpacked;
    };
    const auto paths = holds_loose_files(folder)
                           ? files_under(host, folder, holds_loose_files, &skipped)
                           : Strings();
    if (!paths) {
        return too_many_files(folder);
    }
    for (const auto& path : *paths) {
        if (auto file = inspect_found(host, path, progress)) {
            files.push_back(std::move(*file));
        }
    }
    append(files, inspect_models_among(host, *paths));
    append(skipped, left_over(*paths, files));
    if (files.empty()) {
        return Message("inspect.empty-folder").with("path", folder);
    }
    return files;
}

/// A path with a folder in it must exist, so that a typo is not reported as a valid file name.
Result<Files> inspect_name(const Host& host, const std::string& item) {
    if (!has_text(item, "://") && item.find_first_of("/\\") != std::string::npos) {
        return cannot_read(host.absolute(item), FileError::Missing);
    }
    InspectedFile file{.path = item,
                       .name = item.substr(item.rfind('/') + 1),
                       .name_only = true,
                       .named = decode_name(item)};
    if (file.named.fields.empty()) {
        return Message("inspect.no-such-name").with("name", item);
    }
    reconcile(file);
    return Files{std::move(file)};
}

Result<Files> inspect_item(const Host& host, const std::string& item, Strings& skipped,
                           const Progress& progress) {
    const std::string path = host.absolute(item);
    const EntryKind kind = item.empty() ? EntryKind::Missing : host.kind(path);
    if (auto model = kind == EntryKind::Folder || item.empty() ? std::nullopt
                                                               : inspect_model_at(host, path)) {
        return Files{std::move(*model)};
    }
    if (kind == EntryKind::Missing) {
        return inspect_name(host, item);
    }
    if (kind == EntryKind::Folder) {
        return inspect_folder(host, path, skipped, progress);
    }
    const auto file = host.open(path);
    if (!file) {
        return cannot_read(path, file.error());
    }
    return Files{inspect_open(host, path, **file, progress)};
}

/// The shells of Windows leave it to the program to expand `*.whl`.
Strings expand_stars(const Host& host, const Strings& items) {
    Strings expanded;
    for (const auto& item : items) {
        const std::string path = host.absolute(item);
        const Strings ends = split(host.paths().name(path), '*');
        Strings matches = host.is_windows() && ends.size() == 2
                              ? host.entries(host.paths().parent(path), ends[0], ends[1])
                              : Strings();
        append(expanded, matches.empty() ? Strings{item} : std::move(matches));
    }
    return expanded;
}

} // namespace

Result<Inspection> inspect_items(const Host& host, const Strings& items, const Progress& progress) {
    if (items.empty()) {
        return Message("inspect.no-files");
    }
    if (auto model = inspect_model_pair(host, items)) {
        return Inspection{{std::move(*model)}};
    }
    Inspection inspection;
    for (const auto& item : expand_stars(host, items)) {
        auto files = inspect_item(host, item, inspection.skipped, progress);
        if (!files) {
            return files.error();
        }
        append(inspection.files, std::move(*files));
    }
    const auto unrecognised = [](const InspectedFile& file) {
        return file.kind == FileKind::Unknown && !file.name_only && file.faults.empty();
    };
    if (std::ranges::all_of(inspection.files, unrecognised)) {
        return Message("inspect.unrecognised").with("path", inspection.files.front().path);
    }
    return inspection;
}

} // namespace cudoctor
