#pragma once

#include <memory>

#include "formats/byte_source.hpp"

namespace cudoctor {

/// Decompresses an xz file and verifies its checksums. A dictionary over 256 MiB is TooLarge.
std::unique_ptr<ByteSource> open_xz(FileSource input);

} // namespace cudoctor
