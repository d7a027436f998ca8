#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/version.hpp"
#include "formats/reader.hpp"

namespace cudoctor {

/// Describes a GPU architecture that a binary has code for.
struct GpuTarget {
    bool is_ptx = false;  ///< True if the code is PTX, false if it is a cubin.
    int architecture = 0; ///< The value is 86 for sm_86.
    std::string suffix;   ///< The suffix is "a", "f" or empty.
    int count = 0;        ///< Counts the fatbin entries for this target.

    /// Parses a name such as "86" or "90a".
    static GpuTarget parse(std::string_view name, bool is_ptx);
    std::string name() const { return std::to_string(architecture) + suffix; }
    Version capability() const { return {architecture / 10, architecture % 10}; }
    bool operator==(const GpuTarget& other) const = default;
};

/// Counts a section's entries per target from their headers, cubins first. Throws FormatError.
std::vector<GpuTarget> read_fatbin_targets(Reader& reader, ByteRange section);

/// Returns the CUDA version that compiled the section, judged by its first entries. It may be only
/// a major version, or unknown. Throws FormatError.
Version read_fatbin_toolkit(Reader& reader, ByteRange section);

/// Finds the targets in a library that can be read only once and in order, as in an archive. The
/// section's position is known only at the end, so the scanner records every container.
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
    /// Consumes the next header. `rest` starts at `next_`. Returns false if it needs more bytes.
    bool advance(std::string_view rest);

    std::string pending_; ///< Holds the bytes received so far from offset `next_` on.
    std::uint64_t fed_ = 0;
    std::uint64_t next_ = 0;
    std::uint64_t container_end_ = 0;
    std::vector<Entry> entries_;
};

} // namespace cudoctor
