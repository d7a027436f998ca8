#pragma once

#include <functional>

#include "formats/archive/archive_entry.hpp"
#include "formats/byte_source.hpp"
#include "formats/signature.hpp"

namespace cudoctor {

using ArchiveVisitor = std::function<void(const ArchiveEntry& entry, ByteSource& content)>;

/// Visits each entry of a plain, gzip or xz tar, and reads to the end to verify the checksum.
/// Throws FormatError: WrongFormat for an intact file that is not a tar, TooLarge past the limits.
void read_tar(const File& file, FileSignature signature, const ArchiveVisitor& visit);

} // namespace cudoctor
