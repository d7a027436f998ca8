#pragma once

#include <cstdint>
#include <optional>

#include "model/requirements.hpp"

namespace cudoctor {

enum class PlatformFault : std::uint8_t { System, Processor, Glibc };

/// `is_program` matters because 64-bit Windows runs 32-bit programs, but loads no 32-bit library.
std::optional<PlatformFault> judge_platform(const Requirements& requirements, const System& system,
                                            bool is_program = false);
inline bool lacks_avx_for(const Requirements& requirements, const System& system) {
    return requirements.avx && system.lacks_avx;
}

} // namespace cudoctor
