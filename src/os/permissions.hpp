#pragma once

#include <string>

namespace cudoctor {

/// Whether the file exists and nobody may run it. Windows has no such bit.
bool lacks_execute_bit(const std::string& path);

} // namespace cudoctor
