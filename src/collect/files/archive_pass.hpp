#pragma once

#include "collect/files/contents.hpp"
#include "formats/signature.hpp"

// Each reads an archive once: it checks every checksum, and reads the libraries as they pass.
namespace cudoctor {

/// On up to four threads, an entry to each. A wheel's RECORD is checked too.
Contents pass_over_zip(const File& file);
/// Plain, gzip or xz. None if it is sound and holds no tar.
std::optional<Contents> pass_over_tar(const File& file, FileSignature signature);

} // namespace cudoctor
