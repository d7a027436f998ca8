#pragma once

#include <cstdint>
#include <optional>

#include "model/requirements.hpp"

namespace cudoctor {

enum class PlatformFault : std::uint8_t { System, Processor, Glibc };

/// A program may run under an emulation that a library in another process cannot have.
std::optional<PlatformFault> judge_platform(const Requirements& requirements, const System& system,
                                            bool is_program = false);
inline bool lacks_avx_for(const Requirements& requirements, const System& system) {
    return requirements.avx && system.lacks_avx;
}

} // namespace cudoctor
