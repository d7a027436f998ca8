#include "collect/files/archive_pass.hpp"
#include "collect/files/file_name.hpp"
#include "collect/files/library.hpp"
#include "formats/archive/tar.hpp"
#include "formats/binary/library_excerpt.hpp"

namespace cudoctor {
namespace {

void visit(const std::string& path, std::uint64_t size, ByteSource& content, std::span<char> buffer,
           Contents& contents) {
    ++contents.entries;
    if (names_library(path)) {
        LibraryExcerpt excerpt(size);
        FatbinScanner scanner;
        drain(content, buffer, [&](std::string_view bytes) {
            excerpt.feed(bytes);
            scanner.feed(bytes);
        });
        contents.add_library(read_library(path, excerpt, &scanner));
    } else if (const std::size_t kept = telling_size(path); kept > 0) {
        std::string start;
        drain(content, buffer,
              [&](std::string_view bytes) { start += bytes.substr(0, kept - start.size()); });
        contents.add_start(path, std::move(start));
    }
}

} // namespace

std::optional<Contents> pass_over_tar(const File& file, FileSignature signature) {
    Contents contents;
    std::string buffer(chunk_size, '\0');
    const auto done = guarded([&] {
        read_tar(file, signature, [&](const ArchiveEntry& entry, ByteSource& content) {
            contents.tar_entries.push_back(entry);
            if (entry.kind == ArchiveEntry::Kind::File) {
                visit(entry.name, entry.size, content, buffer, contents);
            }
        });
        return true;
    });
    if (done) {
        return contents;
    }
    if (done.error() == FileError::WrongFormat) {
        return std::nullopt;
    }
    const Fault::Kind fault = fault_of(done.error());
    if (fault == Fault::Kind::Structure) {
        // One checksum covers the whole stream, so the entries read so far cannot be trusted.
        return Contents{.faults = {{Fault::Kind::Stream}}};
    }
    contents.faults.push_back({fault});
    return contents;
}

} // namespace cudoctor
