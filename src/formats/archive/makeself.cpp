// The fields come from makeself-header.sh in https://github.com/megastep/makeself, which CUDA's
// installers use, and from the makeself.sh 1.6.0-nv inside NVIDIA's Linux driver.
#include "formats/archive/makeself.hpp"

#include <algorithm>

#include <isa-l/crc.h>
#include <re2/re2.h>

#include "base/text.hpp"
#include "formats/byte_source.hpp"
#include "formats/signature.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t script_limit = 1U << 20U;

/// Returns the sum that POSIX's cksum prints.
std::uint32_t cksum_of(const File& file, ByteRange range) {
    std::uint32_t crc = 0xFFFFFFFF; // ISA-L inverts this seed, and cksum starts from 0.
    const auto add = [&](std::string_view bytes) {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
        crc = crc32_ieee(crc, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    };
    FileSource source(file, range);
    std::string buffer(chunk_size, '\0');
    drain(source, buffer, add);
    std::string length;
    for (std::uint64_t rest = range.size; rest != 0; rest >>= 8U) {
        length += static_cast<char>(rest & 0xFFU);
    }
    add(length);
    return crc;
}

/// Returns the numbers that the pattern's first match captures.
std::vector<std::uint64_t> numbers_in(const std::string& script, const char* pattern) {
    std::string list;
    RE2::PartialMatch(script, RE2(pattern, RE2::Latin1), &list);
    std::vector<std::uint64_t> numbers;
    for (const auto& word : split_words(list)) {
        numbers.push_back(static_cast<std::uint64_t>(parse_integer(word).value_or(0)));
    }
    return numbers;
}

/// Returns nullopt if the script has fewer than `count` lines.
std::optional<std::uint64_t> offset_after_lines(const std::string& script, std::uint64_t count) {
    std::size_t offset = 0;
    for (; count > 0; --count, ++offset) {
        offset = script.find('\n', offset);
        if (offset == std::string::npos) {
            return std::nullopt;
        }
    }
    return offset;
}

PayloadState check_parts(const File& file, std::uint64_t offset,
                         const std::vector<std::uint64_t>& sizes, std::vector<std::uint64_t> sums) {
    sums.resize(sizes.size());
    bool verified = true;
    for (std::size_t i = 0; i < sizes.size(); offset += sizes[i++]) {
        if (sizes[i] > file.size() - offset) {
            return PayloadState::CutShort;
        }
        verified = verified && sums[i] != 0; // The option --nocrc leaves zeros.
        if (sums[i] != 0 && cksum_of(file, {offset, sizes[i]}) != sums[i]) {
            return PayloadState::Damaged;
        }
    }
    return verified ? PayloadState::Verified : PayloadState::Complete;
}

} // namespace

PayloadState check_makeself(const File& file) {
    const auto script = read_start(file, script_limit);
    require(script.has_value(), FileError::ReadFailed);
    const auto sums = numbers_in(*script, R"((?m)^CRCsum="?(\d[\d ]*))");
    if (sums.empty()) {
        return PayloadState::None;
    }
    const auto sizes = numbers_in(*script, R"((?m)^filesizes="?(\d[\d ]*))");
    const auto lines = numbers_in(*script, R"((?m)(?:^skip="?|offset=`head -n "?)(\d+))");
    // The driver's script states no length. Its checksum covers the file from a given line on.
    const auto summed_from = numbers_in(*script, R"(tail -n \+(\d+) "?\$0"? *\| *cksum)");
    std::optional<std::uint64_t> offset;
    if (!sizes.empty() && !lines.empty()) {
        offset = offset_after_lines(*script, lines.front());
    } else if (!summed_from.empty()) {
        offset = offset_after_lines(*script, summed_from.front() - 1);
    }
    if (offset) {
        return check_parts(file, *offset,
                           sizes.empty() ? std::vector{file.size() - *offset} : sizes, sums);
    }
    const bool ends_in_script =
        signature_of(*script) == FileSignature::Text && script->size() == file.size();
    const bool too_short =
        std::ranges::any_of(sizes, [&](std::uint64_t size) { return size >= file.size(); });
    return ends_in_script || too_short ? PayloadState::CutShort : PayloadState::Unknown;
}

} // namespace cudoctor
