#pragma once

#include <string>

namespace cudoctor {

/// True if the file exists and nobody may run it. Always returns false on Windows.
bool lacks_execute_bit(const std::string& path);

} // namespace cudoctor
