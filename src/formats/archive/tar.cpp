#include "formats/archive/tar.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <optional>

#include "formats/archive/inflate.hpp"
#include "formats/archive/xz.hpp"

namespace cudoctor {
namespace {

std::unique_ptr<ByteSource> decompress(const File& file, FileSignature signature) {
    FileSource packed(file, {0, file.size()});
    if (signature == FileSignature::Gzip) {
        return std::make_unique<Inflater>(packed, Inflater::Wrapper::Gzip);
    }
    return signature == FileSignature::Xz ? open_xz(packed) : std::make_unique<FileSource>(packed);
}

/// libarchive reads only the tar layer, because its gzip filter does not check the CRC.
class TarReader final : public ByteSource {
public:
    explicit TarReader(ByteSource& source)
        : source_(&source), buffer_(chunk_size, '\0'),
          archive_(archive_read_new(), archive_read_free) {
        archive_read_support_format_tar(archive_.get());
        if (archive_read_open(archive_.get(), this, nullptr, supply, nullptr) != ARCHIVE_OK) {
            fail(FileError::WrongFormat);
        }
    }

    /// Returns null after the last entry.
    archive_entry* next() {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(archive_.get(), &entry);
        if (status == ARCHIVE_EOF) {
            finish();
            return nullptr;
        }
        // ARCHIVE_WARN means that a name cannot be represented in the locale.
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            fail(ended_ ? FileError::Truncated : FileError::Malformed);
        }
        return entry;
    }

    std::size_t read(std::span<char> buffer) override {
        const la_ssize_t count = archive_read_data(archive_.get(), buffer.data(), buffer.size());
        if (count < 0) {
            fail(ended_ ? FileError::Truncated : FileError::Malformed);
        }
        return static_cast<std::size_t>(count);
    }

private:
    /// No exception may pass through libarchive.
    static la_ssize_t supply(archive* /*unused*/, void* reader, const void** bytes) {
        auto& self = *static_cast<TarReader*>(reader);
        *bytes = self.buffer_.data();
        return self.pull();
    }

    la_ssize_t pull() {
        const auto count = guarded([&] {
            require(total_ < archive_size_limit, FileError::TooLarge);
            return source_->read(buffer_);
        });
        if (!count) {
            error_ = count.error();
            return ARCHIVE_FATAL;
        }
        total_ += *count;
        ended_ = *count == 0;
        return static_cast<la_ssize_t>(*count);
    }

    void finish() {
        while (!error_ && !ended_) {
            pull();
        }
        require(!error_, error_.value_or(FileError::Malformed));
    }

    /// Throws a decompression error, even a later one, in preference to `reason`: it is the cause.
    [[noreturn]] void fail(FileError reason) {
        finish();
        throw FormatError(reason);
    }

    ByteSource* source_;
    std::string buffer_;
    std::uint64_t total_ = 0;
    bool ended_ = false;
    std::optional<FileError> error_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
};

ArchiveEntry describe(archive_entry* entry) {
    using Kind = ArchiveEntry::Kind;
    constexpr unsigned owner_may_run = 0100;
    const char* name = archive_entry_pathname_utf8(entry);
    name = name != nullptr ? name : archive_entry_pathname(entry);
    ArchiveEntry result{.name = name != nullptr ? name : "?",
                        .kind = Kind::Other,
                        .size = static_cast<std::uint64_t>(archive_entry_size(entry)),
                        .executable = (archive_entry_perm(entry) & owner_may_run) != 0};
    if (const char* const original = archive_entry_hardlink(entry)) {
        result.kind = Kind::HardLink;
        result.target = original;
    } else if (const char* const target = archive_entry_symlink(entry)) {
        result.kind = Kind::Link;
        result.target = target;
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
        result.kind = Kind::File;
    } else if (archive_entry_filetype(entry) == AE_IFDIR) {
        result.kind = Kind::Folder;
    }
    return result;
}

} // namespace

void read_tar(const File& file, FileSignature signature, const ArchiveVisitor& visit) {
    const auto source = decompress(file, signature);
    TarReader reader(*source);
    std::uint64_t count = 0;
    std::uint64_t total = 0; // A sparse file is larger than its part of the stream.
    while (archive_entry* const header = reader.next()) {
        const ArchiveEntry entry = describe(header);
        total += entry.size;
        require(++count <= archive_entry_limit && entry.size < archive_size_limit &&
                    total < archive_size_limit,
                FileError::TooLarge);
        visit(entry, reader);
    }
}

} // namespace cudoctor
