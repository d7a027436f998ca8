#include "formats/archive/inflate.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

namespace cudoctor {

Inflater::Inflater(FileSource input, Wrapper wrapper)
    : input_(std::move(input)), wrapper_(wrapper),
      state_(std::make_unique_for_overwrite<inflate_state>()) {
    isal_inflate_init(state_.get());
    state_->crc_flag = wrapper == Wrapper::Gzip ? ISAL_GZIP : ISAL_DEFLATE;
}

Inflater::~Inflater() = default;

bool Inflater::refill() {
    constexpr std::size_t input_size = std::size_t{64} << 10U;
    buffer_.resize(input_size);
    input_.unread(state_->avail_in);
    state_->avail_in = static_cast<std::uint32_t>(input_.read(buffer_));
    state_->next_in = reinterpret_cast<std::uint8_t*>(buffer_.data());
    return state_->avail_in > 0;
}

bool Inflater::start_next_member() {
    // Trailing data that is not a gzip member is ignored, as gzip ignores it.
    if (wrapper_ != Wrapper::Gzip || !refill() || state_->avail_in < 2 ||
        !buffer_.starts_with("\x1F\x8B")) {
        return false;
    }
    isal_inflate_reset(state_.get());
    return true;
}

std::size_t Inflater::read(std::span<char> buffer) {
    state_->next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
    state_->avail_out = static_cast<std::uint32_t>(buffer.size());
    while (state_->avail_out == buffer.size() &&
           (state_->block_state != ISAL_BLOCK_FINISH || start_next_member())) {
        const bool has_input = state_->avail_in > 0 || refill();
        const std::uint32_t offered = state_->avail_in;
        require(isal_inflate(state_.get()) == ISAL_DECOMP_OK);
        const bool moved = state_->avail_in < offered || state_->avail_out < buffer.size() ||
                           state_->block_state == ISAL_BLOCK_FINISH;
        require(moved, has_input ? FileError::Malformed : FileError::Truncated);
    }
    return buffer.size() - state_->avail_out;
}

std::unique_ptr<Inflater> Inflater::fork() const {
    auto other = std::make_unique<Inflater>(input_, wrapper_);
    *other->state_ = *state_;
    other->input_.unread(state_->avail_in);
    other->state_->avail_in = 0;
    return other;
}

std::uint32_t continue_crc32(std::uint32_t crc, std::string_view bytes) {
    return crc32_gzip_refl(crc, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

} // namespace cudoctor
