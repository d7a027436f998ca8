#pragma once

#include <memory>

#include "formats/byte_source.hpp"

namespace cudoctor {

/// The content of an xz file, with its checksums checked. A dictionary over 256 MiB is TooLarge.
std::unique_ptr<ByteSource> open_xz(FileSource input);

} // namespace cudoctor
