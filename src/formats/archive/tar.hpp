#pragma once

#include <functional>

#include "formats/archive/archive_entry.hpp"
#include "formats/byte_source.hpp"
#include "formats/signature.hpp"

namespace cudoctor {

using ArchiveVisitor = std::function<void(const ArchiveEntry& entry, ByteSource& content)>;

/// Visits each entry of a plain, gzip or xz tar, and reads the file to its end, so that its
/// checksum is checked. Throws FormatError: WrongFormat if it is sound and no tar, TooLarge beyond
/// the limits.
void read_tar(const File& file, FileSignature signature, const ArchiveVisitor& visit);

} // namespace cudoctor
