#pragma once

#include "base/platform.hpp"
#include "base/text.hpp"
#include "formats/reader.hpp"

namespace cudoctor {

/// The strings of a program or library that are the bare names of libraries, such as those that it
/// hands to LoadLibrary or dlopen: each once and in order, 1,000 at most. `skipped` is not read.
FileResult<Strings> read_embedded_names(const File& file, Os os, ByteRange skipped);

} // namespace cudoctor
