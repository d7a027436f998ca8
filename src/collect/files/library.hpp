#pragma once

#include <string>

#include "formats/binary/fatbin.hpp"
#include "formats/binary/image.hpp"
#include "model/inspection.hpp"

namespace cudoctor {

/// Reads a program or library of either system. `scanned` has seen all of it, if it was unpacked
/// from an archive, which spares a second pass over its GPU code.
FileResult<InspectedLibrary> read_library(const std::string& path, const File& file,
                                          const FatbinScanner* scanned = nullptr);

Version glibc_needed(const ImageHeader& header);

} // namespace cudoctor
