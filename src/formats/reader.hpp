#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <string_view>

#include "base/file.hpp"

namespace cudoctor {

/// Only the parsers throw this error. `guarded` turns it into a result at their public functions.
struct FormatError : std::exception {
    explicit FormatError(FileError why) : reason(why) {}
    FileError reason;
};

template <typename Parse>
auto guarded(Parse parse) -> FileResult<decltype(parse())> {
    try {
        return parse();
    } catch (const FormatError& error) {
        return error.reason;
    }
}

inline void require(bool condition, FileError otherwise = FileError::Malformed) {
    if (!condition) {
        throw FormatError(otherwise);
    }
}

struct ByteRange {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// Reads little-endian fields of a file, with bounds checks and a small page cache.
class Reader {
public:
    explicit Reader(std::unique_ptr<File> file) : file_(std::move(file)) {}

    std::uint64_t size() const { return file_->size(); }
    bool holds(ByteRange range) const {
        return range.offset <= size() && range.size <= size() - range.offset;
    }

    std::uint8_t u8(std::uint64_t offset) { return static_cast<std::uint8_t>(number(offset, 1)); }
    std::uint16_t u16(std::uint64_t offset) {
        return static_cast<std::uint16_t>(number(offset, 2));
    }
    std::uint32_t u32(std::uint64_t offset) {
        return static_cast<std::uint32_t>(number(offset, 4));
    }
    std::uint64_t u64(std::uint64_t offset) { return number(offset, 8); }
    std::string bytes(ByteRange range);
    /// Reads up to the next zero byte. Throws TooLarge past 64 KiB, or once all the strings read
    /// are together far larger than the file.
    std::string text(std::uint64_t offset);

private:
    std::string_view rest_of_page(std::uint64_t offset);
    std::uint64_t number(std::uint64_t offset, unsigned width);

    struct Page {
        std::uint64_t index = 0;
        std::string bytes;
    };
    std::unique_ptr<File> file_;
    std::array<Page, 256> pages_;
    std::uint64_t text_read_ = 0;
};

} // namespace cudoctor
