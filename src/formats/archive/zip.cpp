// Offsets follow https://pkware.cachefly.net/webdocs/casestudies/APPNOTE.TXT
#include "formats/archive/zip.hpp"

#include <algorithm>

#include "formats/archive/archive_entry.hpp"

namespace cudoctor {
namespace {

constexpr std::uint64_t directory_limit = std::uint64_t{64} << 20U;
constexpr std::uint64_t end_record_size = 22;
constexpr std::uint64_t local_header_size = 30;
constexpr std::uint32_t in_zip64_field = 0xFFFFFFFF;

/// The end record may be followed by a comment of up to 64 KiB.
std::uint64_t find_end_record(Reader& in) {
    require(in.size() >= end_record_size, FileError::Truncated);
    const std::uint64_t length = std::min(in.size(), end_record_size + 0xFFFF);
    const std::string tail = in.bytes({in.size() - length, length});
    const std::size_t at = tail.rfind("PK\x05\x06", length - end_record_size);
    require(at != std::string::npos, FileError::Truncated);
    return in.size() - length + at;
}

ByteRange find_directory(Reader& in) {
    constexpr std::uint64_t locator_size = 20;
    std::uint64_t end = find_end_record(in);
    ByteRange directory{in.u32(end + 16), in.u32(end + 12)};
    if (end >= locator_size && in.u32(end - locator_size) == 0x07064B50) {
        end = in.u64(end - locator_size + 8);
        require(in.holds({end, 56}) && in.u32(end) == 0x06064B50);
        directory = {in.u64(end + 48), in.u64(end + 40)};
    }
    require(directory.offset <= end && directory.size == end - directory.offset);
    require(directory.size <= directory_limit, FileError::TooLarge);
    return directory;
}

void read_zip64_fields(std::string_view extra, ZipEntry& entry) {
    while (extra.size() >= 4 && little_endian<std::uint16_t>(extra, 0) != 1) {
        extra.remove_prefix(
            std::min<std::size_t>(extra.size(), 4U + little_endian<std::uint16_t>(extra, 2)));
    }
    std::size_t at = 4;
    for (std::uint64_t* field : {&entry.size, &entry.packed_size, &entry.header_offset}) {
        if (*field == in_zip64_field && at + 8 <= extra.size()) {
            *field = little_endian<std::uint64_t>(extra, at);
            at += 8;
        }
    }
}

std::vector<ZipEntry> read_entries(Reader& in) {
    constexpr std::uint64_t header_size = 46;
    constexpr std::uint16_t method_deflate = 8;
    constexpr std::uint8_t made_on_unix = 3;
    const ByteRange directory = find_directory(in);
    const std::uint64_t end = directory.offset + directory.size;
    std::vector<ZipEntry> entries;
    std::uint64_t room = directory.offset;
    std::uint64_t unpacked_room = archive_size_limit;
    for (std::uint64_t at = directory.offset; at < end;) {
        require(end - at >= header_size && in.u32(at) == 0x02014B50);
        require(entries.size() < archive_entry_limit, FileError::TooLarge);
        const std::size_t name_size = in.u16(at + 28);
        const std::size_t extra_size = in.u16(at + 30);
        const std::uint64_t next = at + header_size + name_size + extra_size + in.u16(at + 32);
        require(next <= end);
        const std::string text = in.bytes({at + header_size, name_size + extra_size});
        const std::uint16_t method = in.u16(at + 10);
        const bool encrypted = (in.u16(at + 8) & 1U) != 0;
        ZipEntry entry{.name = text.substr(0, name_size),
                       .header_offset = in.u32(at + 42),
                       .packed_size = in.u32(at + 20),
                       .size = in.u32(at + 24),
                       .crc = in.u32(at + 16),
                       .unix_mode =
                           in.u8(at + 5) == made_on_unix ? in.u16(at + 40) : std::uint16_t{0},
                       .deflated = method == method_deflate,
                       .readable = !encrypted && (method == 0 || method == method_deflate)};
        read_zip64_fields(std::string_view(text).substr(name_size), entry);
        // Overlapping entries could make a small file take days to unpack.
        require(entry.packed_size <= room);
        room -= entry.packed_size;
        require(entry.size < unpacked_room, FileError::TooLarge);
        unpacked_room -= entry.size;
        entries.push_back(std::move(entry));
        at = next;
    }
    return entries;
}

} // namespace

FileResult<std::vector<ZipEntry>> read_zip_directory(const File& zip) {
    Reader in(view_of(zip));
    return guarded([&] { return read_entries(in); });
}

ZipMember::ZipMember(const File& zip, const ZipEntry& entry) : zip_(&zip), entry_(&entry) {
    Reader in(view_of(zip));
    const std::string header =
        in.bytes({entry.header_offset, local_header_size + entry.name.size()});
    require(header.starts_with("PK\x03\x04") && header.ends_with(entry.name));
    packed_ = {entry.header_offset + local_header_size + little_endian<std::uint16_t>(header, 26) +
                   little_endian<std::uint16_t>(header, 28),
               entry.packed_size};
    require(in.holds(packed_));
}

bool ZipMember::unpack(std::span<char> buffer, const std::function<void(std::string_view)>& take) {
    constexpr std::uint64_t checkpoint_limit = 64;
    const std::uint64_t spacing = std::max(size() / checkpoint_limit, std::uint64_t{1} << 20U);
    FileSource stored(*zip_, packed_);
    Inflater inflater(stored, Inflater::Wrapper::None);
    const bool inflates = entry_->deflated && packed_.size > 0;
    std::uint32_t crc = 0;
    std::uint64_t done = 0;
    drain(inflates ? static_cast<ByteSource&>(inflater) : stored, buffer,
          [&](std::string_view bytes) {
              done += bytes.size();
              require(done <= size());
              crc = continue_crc32(crc, bytes);
              take(bytes);
              if (inflates && done / spacing > checkpoints_.size()) {
                  checkpoints_.emplace(done, inflater.fork());
              }
          });
    return done == size() && crc == entry_->crc;
}

void ZipMember::read_on(std::span<char> buffer) const {
    while (!buffer.empty()) {
        const std::size_t count = cursor_->read(buffer);
        require(count > 0, FileError::Truncated);
        position_ += count;
        buffer = buffer.subspan(count);
    }
}

void ZipMember::move_to(std::uint64_t offset) const {
    auto nearest = checkpoints_.upper_bound(offset);
    const std::uint64_t start = nearest == checkpoints_.begin() ? 0 : (--nearest)->first;
    if (!cursor_ || position_ > offset || position_ < start) {
        position_ = start;
        cursor_ = start > 0 ? nearest->second->fork()
                            : std::make_unique<Inflater>(FileSource(*zip_, packed_),
                                                         Inflater::Wrapper::None);
    }
    std::string skipped;
    while (position_ < offset) {
        skipped.resize(std::min<std::uint64_t>(offset - position_, chunk_size));
        read_on(skipped);
    }
}

bool ZipMember::read_at(std::uint64_t offset, std::span<char> buffer) const {
    if (!entry_->deflated) {
        return zip_->read_at(packed_.offset + offset, buffer);
    }
    return static_cast<bool>(guarded([&] {
        move_to(offset);
        read_on(buffer);
        return true;
    }));
}

} // namespace cudoctor
