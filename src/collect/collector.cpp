#include "collect/collector.hpp"

#include <algorithm>

#include "collect/program/library_version.hpp"

namespace cudoctor {

std::string Collector::text(const std::string& path) {
    std::string content = value_or_note(host().read_local_text(path), path);
    if (content.find('\0') != std::string::npos) { // A crash can leave a file full of NUL bytes.
        note(path, FileError::Malformed);
        content.clear();
    }
    return content;
}

const ImageHeader* Collector::header(const std::string& path) {
    const auto& header = images_.header(path);
    if (!header) {
        note(path, header.error());
        return nullptr;
    }
    return &*header;
}

void Collector::note(const std::string& path, FileError reason) {
    const bool noted = std::ranges::any_of(
        unreadable_, [&](const UnreadableFile& file) { return paths().same(file.path, path); });
    // The note on an unresponsive folder also covers the files in it.
    const bool covered = reason == FileError::NoAnswer &&
                         std::ranges::any_of(unreadable_, [&](const UnreadableFile& folder) {
                             return paths().is_within(path, folder.path);
                         });
    if (reason != FileError::Missing && !noted && !covered) {
        unreadable_.push_back({path, reason});
    }
}

const LibraryFile& Collector::describe(const std::string& path) {
    if (const auto known = described_.find(path); known != described_.end()) {
        return known->second;
    }
    LibraryFile file{.path = path};
    if (const ImageHeader* const image = header(path)) {
        file.architecture = image->architecture;
        file.fingerprint =
            std::to_string(image->file_size) + "-" + std::to_string(image->link_time);
        file.link_time = image->link_time;
        for (const auto& import : image->imports) {
            if (component_of(import) != nullptr) {
                file.imports.push_back(import);
            }
        }
        if (component_of(paths().name(path)) != nullptr) {
            read_library_version(*this, file);
        } else if (is_vc_runtime(paths().name(path)) && !image->wine_builtin) {
            file.version = dll_file_version(*this, path).first(2);
        }
    }
    return described_.emplace(path, std::move(file)).first->second;
}

} // namespace cudoctor
