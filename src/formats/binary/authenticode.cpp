// https://learn.microsoft.com/en-us/windows/win32/debug/pe-format#the-attribute-certificate-table-image-only
#include "formats/binary/authenticode.hpp"

#include <string>

#include "formats/signature.hpp"

namespace cudoctor {
namespace {

/// The PE checksum is the sum of the 16-bit words with the carries folded in, plus the file size.
std::uint32_t checksum_of(std::string_view head, FileSource rest, std::span<char> buffer) {
    std::uint64_t sum = 0;
    std::uint64_t size = 0;
    const auto add = [&](std::string_view bytes) {
        for (const char byte : bytes) {
            sum += std::uint64_t{static_cast<std::uint8_t>(byte)} << (size++ % 2 * 8);
        }
    };
    add(head);
    drain(rest, buffer, add);
    while (sum > 0xFFFFU) {
        sum = (sum & 0xFFFFU) + (sum >> 16U);
    }
    return static_cast<std::uint32_t>(sum + size);
}

} // namespace

bool read_unsigned(const File& file, LinkerChecksum checksum, std::span<char> buffer,
                   const std::function<void(std::string_view)>& take) {
    constexpr std::uint16_t magic_of_64_bits = 0x20B;
    std::string head = read_start(file).value_or("");
    const std::size_t optional_header = std::size_t{little_endian<std::uint32_t>(head, 0x3C)} + 24;
    const std::size_t checksum_field = optional_header + 64;
    const std::size_t table_field =
        optional_header +
        (little_endian<std::uint16_t>(head, optional_header) == magic_of_64_bits ? 144 : 128);
    const std::uint64_t table = little_endian<std::uint32_t>(head, table_field);
    const std::uint64_t table_size = little_endian<std::uint32_t>(head, table_field + 4);
    const std::size_t head_size = table_field + 8;
    if (signature_of(head) != FileSignature::Pe || head_size > head.size() || table < head_size ||
        table + table_size != file.size()) {
        return false;
    }
    head.resize(head_size);
    head.replace(checksum_field, 4, 4, '\0').replace(table_field, 8, 8, '\0');
    FileSource rest(file, {head_size, table - head_size});
    if (checksum == LinkerChecksum::Computed) {
        const std::uint32_t sum = checksum_of(head, rest, buffer);
        for (unsigned i = 0; i < 4; ++i) {
            head[checksum_field + i] = static_cast<char>(sum >> (8 * i));
        }
    }
    take(head);
    drain(rest, buffer, take);
    return true;
}

} // namespace cudoctor
