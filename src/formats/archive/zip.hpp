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
    bool readable = false; ///< Stored or deflated, and not encrypted.
};

/// The entries of a zip or zip64 file. Truncated if its end is missing, TooLarge beyond an
/// archive's limits or 64 MiB of directory.
FileResult<std::vector<ZipEntry>> read_zip_directory(const File& zip);

/// A readable entry. Once it has been unpacked, it can be read at any offset too.
class ZipMember final : public File {
public:
    /// Both must outlive it. Throws FormatError.
    ZipMember(const File& zip, const ZipEntry& entry);

    /// Hands the content to `take`, and says whether its size and CRC are right. Throws
    /// FormatError.
    bool unpack(std::span<char> buffer, const std::function<void(std::string_view)>& take);

    std::uint64_t size() const override { return entry_->size; }
    bool read_at(std::uint64_t offset, std::span<char> buffer) const override;

private:
    void move_to(std::uint64_t offset) const;
    void read_on(std::span<char> buffer) const;

    const File* zip_;
    const ZipEntry* entry_;
    ByteRange packed_;
    /// Deflate can be entered only where its state was saved.
    std::map<std::uint64_t, std::unique_ptr<Inflater>> checkpoints_;
    mutable std::unique_ptr<Inflater> cursor_;
    mutable std::uint64_t position_ = 0; ///< Of the cursor.
};

} // namespace cudoctor
