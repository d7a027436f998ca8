#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/version.hpp"
#include "formats/reader.hpp"

namespace cudoctor {

/// A GPU architecture that a binary has code for.
struct GpuTarget {
    bool is_ptx = false;  ///< Else a cubin.
    int architecture = 0; ///< 86 for sm_86.
    std::string suffix;   ///< "a", "f" or none.
    int count = 0;        ///< Of entries.

    /// From "86" or "90a".
    static GpuTarget parse(std::string_view name, bool is_ptx);
    std::string name() const { return std::to_string(architecture) + suffix; }
    Version capability() const { return {architecture / 10, architecture % 10}; }
    bool operator==(const GpuTarget& other) const = default;
};

/// Counts the entries of a fatbin section per target, from their headers alone. Sorted, cubins
/// first. Throws FormatError.
std::vector<GpuTarget> read_fatbin_targets(Reader& reader, ByteRange section);

/// The CUDA whose compiler made the section, as far as its first entries tell: perhaps only its
/// major, or nothing. Throws FormatError.
Version read_fatbin_toolkit(Reader& reader, ByteRange section);

/// Finds the targets in a library that can be read only once and from its start, as in an archive.
/// Where the section lies is known only afterwards, so it notes every container that passes.
class FatbinScanner {
public:
    void feed(std::string_view bytes);
    std::vector<GpuTarget> targets_within(ByteRange section) const;

private:
    struct Entry {
        std::uint64_t offset = 0;
        std::uint64_t flags = 0;
        std::uint16_t kind = 0;
        std::uint16_t architecture = 0;
    };
    /// Takes the next header from `rest`, which starts at `next_`. False if it needs more bytes.
    bool advance(std::string_view rest);

    std::string pending_; ///< The bytes from `next_` on that have come so far.
    std::uint64_t fed_ = 0;
    std::uint64_t next_ = 0;
    std::uint64_t container_end_ = 0;
    std::vector<Entry> entries_;
};

} // namespace cudoctor
