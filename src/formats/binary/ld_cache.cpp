#include "formats/binary/ld_cache.hpp"

#include <string_view>

#include "formats/reader.hpp"

namespace cudoctor {
namespace {

constexpr std::string_view old_magic = "ld.so-1.7.0";
constexpr std::string_view new_magic = "glibc-ld.so.cache1.1";

Architecture architecture_of(std::uint32_t flags) {
    switch (flags) {
    case 0x0003:
        return Architecture::X86;
    case 0x0303:
        return Architecture::X64;
    case 0x0A03:
        return Architecture::Arm64;
    default:
        return Architecture::Unknown;
    }
}

} // namespace

FileResult<std::vector<CachedLibrary>> read_ld_cache(std::unique_ptr<File> file) {
    Reader in(std::move(file));
    return guarded([&] {
        std::uint64_t start = 0;
        // Before glibc 2.32, a table in the old format comes first.
        if (in.bytes({0, old_magic.size()}) == old_magic) {
            start = (16 + std::uint64_t{in.u32(12)} * 12 + 7) / 8 * 8;
        }
        require(in.bytes({start, new_magic.size()}) == new_magic, FileError::WrongFormat);
        std::vector<CachedLibrary> libraries;
        for (std::uint64_t i = 0; i < in.u32(start + 20); ++i) {
            const std::uint64_t entry = start + 48 + i * 24;
            if (in.u64(entry + 16) == 0) {
                libraries.push_back({in.text(start + in.u32(entry + 4)),
                                     in.text(start + in.u32(entry + 8)),
                                     architecture_of(in.u32(entry))});
            }
        }
        return libraries;
    });
}

} // namespace cudoctor
