#pragma once

#include "formats/archive/payload.hpp"

namespace cudoctor {

/// Checks a .run file as its own script would. Throws FormatError.
PayloadState check_makeself(const File& file);

} // namespace cudoctor
