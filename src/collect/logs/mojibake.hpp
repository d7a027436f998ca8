#pragma once

#include <string>

// One log may mix encodings, since each program in it chooses its own. So these go by the line.
namespace cudoctor {

/// Takes a line that is mostly not UTF-8 as GBK.
std::string as_utf8(std::string line);
/// Restores Chinese that was read as Windows-1252, or UTF-8 that was read as GBK, and saved so.
void repair_mojibake(std::string& line);

} // namespace cudoctor
