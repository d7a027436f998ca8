#pragma once

#include <cstdint>

#include "base/file.hpp"

// An installer is a small program or script with an archive appended. The program loads however
// much of the archive is missing, so only the lengths and sums in the headers show a half download.
namespace cudoctor {

enum class PayloadState : std::uint8_t {
    None,     ///< Nothing is appended, or the file is of no format that is known here.
    Unknown,  ///< Something is appended, and no header states its length.
    Complete, ///< The file is as long as its headers state.
    Verified, ///< Its checksum is right too.
    CutShort,
    Damaged,
};

/// Knows signed programs, 7-Zip's and NSIS's installers, makeself's scripts, ELF, 7z and .deb.
FileResult<PayloadState> check_payload(const File& file);

} // namespace cudoctor
