#pragma once

#include <string>

#include "formats/binary/fatbin.hpp"
#include "formats/binary/image.hpp"
#include "model/inspection.hpp"

namespace cudoctor {

/// Reads a program or library of either system. If the file was unpacked from an archive, `scanned`
/// has already seen all its bytes, which saves a second pass over its GPU code.
FileResult<InspectedLibrary> read_library(const std::string& path, const File& file,
                                          const FatbinScanner* scanned = nullptr);

Version glibc_needed(const ImageHeader& header);

} // namespace cudoctor
