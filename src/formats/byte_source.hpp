#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "formats/reader.hpp"

namespace cudoctor {

/// A chunk is small enough to stay in the processor's cache between unpacking and hashing.
constexpr std::size_t chunk_size = std::size_t{256} << 10U;

/// Supplies bytes in order. Reading may throw FormatError.
class ByteSource {
public:
    virtual ~ByteSource() = default;
    /// Returns the number of bytes written to `buffer`, which is 0 only at the end.
    virtual std::size_t read(std::span<char> buffer) = 0;
};

/// Reads a range of a file. The file must outlive this object.
class FileSource final : public ByteSource {
public:
    FileSource(const File& file, ByteRange range) : file_(&file), left_(range) {}
    std::size_t read(std::span<char> buffer) override;
    void unread(std::uint64_t count) { left_ = {left_.offset - count, left_.size + count}; }

private:
    const File* file_;
    ByteRange left_;
};

/// Passes the remaining bytes to `take`, in chunks no larger than `buffer`.
void drain(ByteSource& source, std::span<char> buffer,
           const std::function<void(std::string_view)>& take);

/// Presents a range of `file` as a separate file. `file` must outlive the view.
std::unique_ptr<File> view_of(const File& file, ByteRange range);
inline std::unique_ptr<File> view_of(const File& file) { return view_of(file, {0, file.size()}); }

/// Bytes beyond the end read as zero.
template <typename Number>
Number little_endian(std::string_view bytes, std::size_t offset) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < sizeof(Number) && offset + i < bytes.size(); ++i) {
        value |= std::uint64_t{static_cast<std::uint8_t>(bytes[offset + i])} << (8 * i);
    }
    return static_cast<Number>(value);
}

} // namespace cudoctor
