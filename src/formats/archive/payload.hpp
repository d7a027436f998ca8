#pragma once

#include <cstdint>

#include "base/file.hpp"

// An installer is a small program or script with an archive appended. It starts even if the archive
// is cut short, so only the lengths and checksums in the headers reveal a partial download.
namespace cudoctor {

enum class PayloadState : std::uint8_t {
    None,     ///< Nothing is appended, or the file's format is not supported.
    Unknown,  ///< Something is appended, and no header states its length.
    Complete, ///< The file is as long as its headers state.
    Verified, ///< The file is complete, and its checksum is correct.
    CutShort,
    Damaged,
};

/// Supports signed programs, 7-Zip and NSIS installers, makeself scripts, ELF, 7z and .deb.
FileResult<PayloadState> check_payload(const File& file);

} // namespace cudoctor
