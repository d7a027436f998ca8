#include "formats/binary/fatbin.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.hpp"
#include "formats/byte_source.hpp"

// NVIDIA does not document the format. The targets that this layout gives agree with cuobjdump's.
// The section is .nv_fatb in PE and .nv_fatbin in ELF, and holds little-endian containers back to
// back.
//
//   Container  +0 u32 magic; +6 u16 header size; +8 u64 size of its entries
//   Entry      +0 u16 kind (1 PTX, 2 cubin); +4 u32 header size; +8 u64 payload size;
//              +26 u16 major version of PTX; +28 u32 architecture;
//              +40 u64 flags (0x100000 for the suffix a, 0x200000 for f)
//
// nvcc links the CUDA runtime in, so a program's CUDA is read from its first entries. An
// uncompressed cubin holds it in its ELF header (e_version, 118 for 11.8) or, from CUDA 13, in a
// note. Failing that, PTX 7, 8 and 9 mean CUDA 11, 12 and 13.
namespace cudoctor {
namespace {

constexpr std::uint32_t container_magic = 0xBA55ED50;
constexpr std::uint64_t container_header_size = 16;
constexpr std::uint64_t smallest_entry_header = 48;
constexpr std::uint16_t kind_ptx = 1;
constexpr std::uint16_t kind_cubin = 2;
constexpr std::uint64_t flag_exact_architecture = 0x100000;
constexpr std::uint64_t flag_family = 0x200000;

using Counts = std::map<std::tuple<bool, int, std::string>, int>;

void count_entry(std::uint16_t kind, int architecture, std::uint64_t flags, Counts& counts) {
    if (kind == kind_ptx || kind == kind_cubin) {
        std::string suffix = (flags & flag_exact_architecture) != 0 ? "a" : "";
        if ((flags & flag_family) != 0) {
            suffix = "f";
        }
        ++counts[{kind == kind_ptx, architecture, suffix}];
    }
}

std::vector<GpuTarget> targets_of(const Counts& counts) {
    std::vector<GpuTarget> targets;
    for (const auto& [key, count] : counts) {
        const auto& [is_ptx, architecture, suffix] = key;
        targets.push_back({is_ptx, architecture, suffix, count});
    }
    return targets;
}

/// `visit` gets an entry's header offset and its payload, and returns false to stop.
template <typename Visit>
bool visit_container(Reader& reader, std::uint64_t at, std::uint64_t end, Visit visit) {
    while (end - at >= smallest_entry_header) {
        const std::uint64_t header_size = reader.u32(at + 4);
        const std::uint64_t payload_size = reader.u64(at + 8);
        require(header_size >= smallest_entry_header && header_size <= end - at &&
                payload_size <= end - at - header_size);
        if (!visit(at, ByteRange{at + header_size, payload_size})) {
            return false;
        }
        at += header_size + payload_size;
    }
    return true;
}

template <typename Visit>
void visit_entries(Reader& reader, ByteRange section, Visit visit) {
    require(reader.holds(section), FileError::Truncated);
    const std::uint64_t end = section.offset + section.size;
    for (std::uint64_t at = section.offset; end - at >= container_header_size;) {
        if (reader.u32(at) != container_magic) {
            at += 4; // Linkers pad between containers.
            continue;
        }
        const std::uint64_t header_size = reader.u16(at + 6);
        const std::uint64_t size = reader.u64(at + 8);
        require(header_size >= container_header_size && header_size <= end - at &&
                size <= end - at - header_size);
        at += header_size + size;
        if (!visit_container(reader, at - size, at, visit)) {
            return;
        }
    }
}

/// Up to CUDA 12, a cubin's ELF header holds the release (118 for 11.8). Later, a note holds it.
Version toolkit_of_cubin(std::string_view cubin) {
    if (!cubin.starts_with("\177ELF")) { // The cubin is compressed.
        return {};
    }
    const auto number = little_endian<std::uint8_t>(cubin, 20);
    return number >= 80 ? Version{number / 10, number % 10}
                        : Version::parse(after(cubin, "compilation tools, release ")).first(2);
}

} // namespace

GpuTarget GpuTarget::parse(std::string_view name, bool is_ptx) {
    const Version number = Version::parse(name);
    return {.is_ptx = is_ptx,
            .architecture = number.major(),
            .suffix = std::string(trim(name).substr(number.text().size())),
            .count = 1};
}

std::vector<GpuTarget> read_fatbin_targets(Reader& reader, ByteRange section) {
    Counts counts;
    visit_entries(reader, section, [&](std::uint64_t at, ByteRange /*payload*/) {
        count_entry(reader.u16(at), reader.u16(at + 28), reader.u64(at + 40), counts);
        return true;
    });
    return targets_of(counts);
}

Version read_fatbin_toolkit(Reader& reader, ByteRange section) {
    constexpr std::uint64_t looked_at = 65536;
    int entries_left = 32;
    Version toolkit;
    visit_entries(reader, section, [&](std::uint64_t at, ByteRange payload) {
        // PTX 7 came with CUDA 11, 8 with 12, and 9 with 13.
        const int language = reader.u16(at) == kind_ptx ? reader.u16(at + 26) : 0;
        const Version stated =
            toolkit_of_cubin(reader.bytes({payload.offset, std::min(payload.size, looked_at)}));
        if (stated.known() || (language >= 7 && language <= 9)) {
            toolkit = stated.known() ? stated : Version{language + 4};
        }
        return !stated.known() && --entries_left > 0;
    });
    return toolkit;
}

void FatbinScanner::feed(std::string_view bytes) {
    fed_ += bytes.size();
    if (!pending_.empty()) {
        bytes = pending_.append(bytes);
    }
    const auto rest = [&] { return bytes.substr(bytes.size() - (fed_ - std::min(next_, fed_))); };
    while (advance(rest())) {
    }
    pending_ = std::string(rest());
}

bool FatbinScanner::advance(std::string_view rest) {
    // A container starts with the magic number, version 1 and the header's size.
    constexpr std::string_view container_start("\x50\xED\x55\xBA\x01\x00\x10\x00", 8);
    constexpr std::size_t entry_limit = 250000;
    if (next_ + smallest_entry_header > container_end_) {
        if (rest.size() < container_header_size) {
            return false;
        }
        // The search looks for the second byte, because the first byte is common.
        const std::size_t at = rest.find(container_start.substr(1), 1) - 1;
        if (at > rest.size() - container_header_size) {
            next_ += rest.size() - container_header_size + 1;
            return false;
        }
        const bool real = rest.substr(at).starts_with(container_start);
        next_ += at + (real ? container_header_size : 1);
        container_end_ = real ? next_ + little_endian<std::uint32_t>(rest, at + 8) : 0;
        return true;
    }
    if (rest.size() < smallest_entry_header) {
        return false;
    }
    const std::uint64_t header_size = little_endian<std::uint32_t>(rest, 4);
    const auto payload_size = little_endian<std::uint64_t>(rest, 8);
    const std::uint64_t room = container_end_ - next_;
    if (header_size < smallest_entry_header || header_size > room ||
        payload_size > room - header_size) {
        container_end_ = 0; // The data only looked like a container.
        return true;
    }
    if (entries_.size() < entry_limit) {
        entries_.push_back({next_, little_endian<std::uint64_t>(rest, 40),
                            little_endian<std::uint16_t>(rest, 0),
                            little_endian<std::uint16_t>(rest, 28)});
    }
    next_ += header_size + payload_size;
    return true;
}

std::vector<GpuTarget> FatbinScanner::targets_within(ByteRange section) const {
    Counts counts;
    for (const auto& entry : entries_) {
        if (entry.offset >= section.offset && entry.offset - section.offset < section.size) {
            count_entry(entry.kind, entry.architecture, entry.flags, counts);
        }
    }
    return targets_of(counts);
}

} // namespace cudoctor
