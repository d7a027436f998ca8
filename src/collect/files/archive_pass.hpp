#pragma once

#include "collect/files/contents.hpp"
#include "formats/signature.hpp"

// Each function reads an archive once. It verifies every checksum and inspects the libraries.
namespace cudoctor {

/// Checks the entries on up to four threads. A wheel's RECORD is verified too.
Contents pass_over_zip(const File& file);
/// Reads a plain, gzip or xz tar. Returns nothing if the file is intact but holds no tar.
std::optional<Contents> pass_over_tar(const File& file, FileSignature signature);

} // namespace cudoctor
