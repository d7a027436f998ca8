#include "formats/archive/xz.hpp"

#include <lzma.h>

#include <string>

namespace cudoctor {
namespace {

class XzSource final : public ByteSource {
public:
    explicit XzSource(FileSource input) : input_(std::move(input)), buffer_(chunk_size, '\0') {
        constexpr std::uint64_t memory_limit = std::uint64_t{260} << 20U;
        require(lzma_stream_decoder(&stream_, memory_limit, LZMA_CONCATENATED) == LZMA_OK,
                FileError::TooLarge);
    }
    XzSource(const XzSource&) = delete;
    XzSource& operator=(const XzSource&) = delete;
    ~XzSource() override { lzma_end(&stream_); }

    std::size_t read(std::span<char> buffer) override {
        stream_.next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
        stream_.avail_out = buffer.size();
        while (!ended_ && stream_.avail_out == buffer.size()) {
            if (stream_.avail_in == 0) {
                stream_.avail_in = input_.read(buffer_);
                stream_.next_in = reinterpret_cast<const std::uint8_t*>(buffer_.data());
            }
            const lzma_ret result =
                lzma_code(&stream_, stream_.avail_in == 0 ? LZMA_FINISH : LZMA_RUN);
            require(result != LZMA_BUF_ERROR, FileError::Truncated);
            require(result != LZMA_MEMLIMIT_ERROR && result != LZMA_MEM_ERROR, FileError::TooLarge);
            require(result == LZMA_OK || result == LZMA_STREAM_END);
            ended_ = result == LZMA_STREAM_END;
        }
        return buffer.size() - stream_.avail_out;
    }

private:
    FileSource input_;
    std::string buffer_;
    lzma_stream stream_{};
    bool ended_ = false;
};

} // namespace

std::unique_ptr<ByteSource> open_xz(FileSource input) {
    return std::make_unique<XzSource>(std::move(input));
}

} // namespace cudoctor
