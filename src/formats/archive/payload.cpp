#include "formats/archive/payload.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/archive/inflate.hpp"
#include "formats/archive/makeself.hpp"
#include "formats/signature.hpp"

namespace cudoctor {
namespace {

constexpr std::string_view seven_zip_magic = "7z\xBC\xAF\x27\x1C";

PayloadState state_by_length(const Reader& in, ByteRange stated) {
    return in.holds(stated) ? PayloadState::Complete : PayloadState::CutShort;
}

/// The start header locates the archive's directory, which is the last part of the archive. See
/// DOC/7zFormat.txt in 7-Zip's source.
PayloadState check_seven_zip(Reader& in, std::uint64_t start) {
    constexpr std::uint64_t header_size = 32;
    constexpr std::uint64_t directory_limit = std::uint64_t{64} << 20U;
    if (continue_crc32(0, in.bytes({start + 12, 20})) != in.u32(start + 8)) {
        return PayloadState::Unknown;
    }
    const ByteRange directory{start + header_size + std::min(in.u64(start + 12), in.size()),
                              in.u64(start + 20)};
    if (!in.holds(directory) || directory.size > directory_limit) {
        return state_by_length(in, directory);
    }
    // A downloader may reserve the whole length first, and fill it later.
    return continue_crc32(0, in.bytes(directory)) == in.u32(start + 28) ? PayloadState::Complete
                                                                        : PayloadState::Damaged;
}

PayloadState check_appended_archive(Reader& in, std::uint64_t start) {
    // 7-Zip's installers have their settings before the archive.
    constexpr std::uint64_t settings_limit = 65536;
    const std::string head = in.bytes({start, std::min(settings_limit, in.size() - start)});
    // NSIS's first header has flags, this mark, another length, and the length of all its data.
    if (const std::size_t mark = head.find("\xEF\xBE\xAD\xDENullsoftInst");
        mark != std::string::npos && mark >= 4) {
        return state_by_length(in, {start + mark - 4, in.u32(start + mark + 20)});
    }
    const std::size_t archive = head.find(seven_zip_magic);
    return archive != std::string::npos ? check_seven_zip(in, start + archive)
                                        : PayloadState::Unknown;
}

/// Offsets follow https://learn.microsoft.com/en-us/windows/win32/debug/pe-format
PayloadState check_pe(Reader& in) {
    const std::uint64_t header = in.u32(0x3C);
    const std::uint64_t optional_header = header + 24;
    const std::uint64_t directories =
        optional_header + (in.u16(optional_header) == 0x20B ? 112 : 96);
    const bool is_library = (in.u16(header + 22) & 0x2000U) != 0;
    const bool has_certificates = in.u32(directories - 4) > 4 && in.u32(directories + 36) != 0;
    const ByteRange certificates{in.u32(directories + 32), in.u32(directories + 36)};
    // A tool that strips the signature may leave its entry behind, and a DLL has nothing appended.
    const bool stripped =
        certificates.offset == in.size() || (is_library && certificates.offset > in.size());
    if (has_certificates && !stripped) {
        const bool present = in.holds(certificates) && in.u32(certificates.offset) != 0;
        return present ? PayloadState::Complete : PayloadState::CutShort;
    }
    std::uint64_t end = 0;
    for (std::uint64_t i = 0; i < in.u16(header + 6); ++i) {
        const std::uint64_t section = optional_header + in.u16(header + 20) + i * 40;
        end = std::max(end, std::uint64_t{in.u32(section + 20)} + in.u32(section + 16));
    }
    // MinGW's linker appends the symbol table, and then a string table that starts with its length.
    if (const std::uint64_t symbols = in.u32(header + 12);
        symbols != 0 && symbols == end && !is_library && end < in.size()) {
        const std::uint64_t names = symbols + std::uint64_t{in.u32(header + 16)} * 18;
        end = names + in.u32(names);
    }
    return is_library || end >= in.size() ? PayloadState::None : check_appended_archive(in, end);
}

/// The section table is the last part of an ELF file, and the loader does not read it.
PayloadState check_elf(Reader& in) {
    const bool is_64_bit_little_endian = in.u16(4) == 0x0102;
    const ByteRange sections{in.u64(0x28), std::uint64_t{in.u16(0x3A)} * in.u16(0x3C)};
    return is_64_bit_little_endian && !in.holds(sections) ? PayloadState::CutShort
                                                          : PayloadState::None;
}

/// A .deb is an ar archive of three members, each after a header that states its length.
PayloadState check_deb(Reader& in) {
    constexpr std::uint64_t header_size = 60;
    std::uint64_t at = 8;
    for (int member = 0; member < 3; ++member) {
        at += at % 2;
        const std::int64_t size = parse_integer(trim(in.bytes({at + 48, 10}))).value_or(-1);
        if (size < 0) {
            return PayloadState::Damaged;
        }
        at += header_size + static_cast<std::uint64_t>(size);
    }
    return state_by_length(in, {0, at});
}

} // namespace

FileResult<PayloadState> check_payload(const File& file) {
    const auto state = guarded([&] {
        Reader in(view_of(file));
        const std::string start = in.bytes({0, std::min<std::uint64_t>(in.size(), 32)});
        const FileSignature signature = signature_of(start);
        if (signature == FileSignature::Pe || signature == FileSignature::Elf) {
            return signature == FileSignature::Pe ? check_pe(in) : check_elf(in);
        }
        if (start.starts_with(seven_zip_magic)) {
            return check_seven_zip(in, 0);
        }
        if (start.starts_with("!<arch>\ndebian-binary")) {
            return check_deb(in);
        }
        return start.starts_with("#!") ? check_makeself(file) : PayloadState::None;
    });
    if (!state && state.error() == FileError::Truncated) {
        return PayloadState::CutShort;
    }
    return state;
}

} // namespace cudoctor
