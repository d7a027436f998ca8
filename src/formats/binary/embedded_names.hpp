#pragma once

#include "base/platform.hpp"
#include "base/text.hpp"
#include "formats/reader.hpp"

namespace cudoctor {

/// Returns the strings in a binary that are bare library names, such as arguments of LoadLibrary or
/// dlopen. They are unique, in file order, and at most 1,000. The range `skipped` is not read.
FileResult<Strings> read_embedded_names(const File& file, Os os, ByteRange skipped);

} // namespace cudoctor
