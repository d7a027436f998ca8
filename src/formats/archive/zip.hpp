#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/archive/inflate.hpp"

namespace cudoctor {

struct ZipEntry {
    std::string name;
    std::uint64_t header_offset = 0;
    std::uint64_t packed_size = 0;
    std::uint64_t size = 0;
    std::uint32_t crc = 0;
    std::uint16_t unix_mode = 0;
    bool deflated = false;
    bool readable = false; ///< True if the entry is stored or deflated, and not encrypted.
};

/// Returns the entries of a zip or zip64 file. Fails with Truncated if the file's end is missing,
/// and with TooLarge past the archive limits or 64 MiB of directory.
FileResult<std::vector<ZipEntry>> read_zip_directory(const File& zip);

/// Reads a `readable` entry. After `unpack`, the entry can also be read at any offset.
class ZipMember final : public File {
public:
    /// `zip` and `entry` must outlive this object. Throws FormatError.
    ZipMember(const File& zip, const ZipEntry& entry);

    /// Passes the content to `take`. Returns true if its size and CRC match. Throws FormatError.
    bool unpack(std::span<char> buffer, const std::function<void(std::string_view)>& take);

    std::uint64_t size() const override { return entry_->size; }
    bool read_at(std::uint64_t offset, std::span<char> buffer) const override;

private:
    void move_to(std::uint64_t offset) const;
    void read_on(std::span<char> buffer) const;

    const File* zip_;
    const ZipEntry* entry_;
    ByteRange packed_;
    /// Decompression can resume only at an offset where its state was saved.
    std::map<std::uint64_t, std::unique_ptr<Inflater>> checkpoints_;
    mutable std::unique_ptr<Inflater> cursor_;
    mutable std::uint64_t position_ = 0; ///< `cursor_` is at this offset of the unpacked content.
};

} // namespace cudoctor
