#include "formats/reader.hpp"

#include <algorithm>

#include "formats/byte_source.hpp"

namespace cudoctor {

std::string_view Reader::rest_of_page(std::uint64_t offset) {
    constexpr std::uint64_t page_size = 4096;
    const std::uint64_t index = offset / page_size;
    Page& page = pages_.at(index % pages_.size());
    if (page.bytes.empty() || page.index != index) {
        require(offset < size(), FileError::Truncated);
        page.bytes.resize(std::min(page_size, size() - index * page_size));
        page.index = index;
        if (!file_->read_at(index * page_size, page.bytes)) {
            page.bytes.clear();
            throw FormatError(FileError::ReadFailed);
        }
    }
    require(offset % page_size < page.bytes.size(), FileError::Truncated);
    return std::string_view(page.bytes).substr(offset % page_size);
}

std::uint64_t Reader::number(std::uint64_t offset, unsigned width) {
    const std::string_view rest = rest_of_page(offset);
    if (rest.size() >= width) {
        return little_endian<std::uint64_t>(rest.substr(0, width), 0);
    }
    return little_endian<std::uint64_t>(bytes({offset, width}), 0);
}

std::string Reader::bytes(ByteRange range) {
    require(holds(range), FileError::Truncated);
    std::string buffer(range.size, '\0');
    require(file_->read_at(range.offset, buffer), FileError::ReadFailed);
    return buffer;
}

std::string Reader::text(std::uint64_t offset) {
    constexpr std::size_t length_limit = 65536;
    // The total is limited because all entries of a small file can point at one long string.
    const std::uint64_t total_limit = (std::uint64_t{16} << 20U) + 16 * size();
    std::string result;
    for (bool ended = false; !ended;) {
        const std::string_view rest = rest_of_page(offset + result.size());
        const std::size_t end = rest.find('\0');
        ended = end != std::string_view::npos;
        result += rest.substr(0, end);
        require(result.size() <= length_limit, FileError::TooLarge);
    }
    text_read_ += result.size();
    require(text_read_ <= total_limit, FileError::TooLarge);
    return result;
}

} // namespace cudoctor
