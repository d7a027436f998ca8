#include "fit/platform.hpp"

namespace cudoctor {

std::optional<PlatformFault> judge_platform(const Requirements& requirements, const System& system,
                                            bool is_program) {
    if (requirements.os.value_or(system.os) != system.os) {
        return PlatformFault::System;
    }
    const Architecture built = requirements.architecture;
    // Windows runs 32-bit programs, and on ARM those for x86 too, though without CUDA.
    const bool emulated = system.os == Os::Windows && built != Architecture::Arm64 &&
                          (built == Architecture::X86 ? is_program : !requirements.uses_gpu);
    if (built != Architecture::Unknown && system.architecture != Architecture::Unknown &&
        built != system.architecture && !emulated) {
        return PlatformFault::Processor;
    }
    if (system.glibc.known() && requirements.glibc > system.glibc) {
        return PlatformFault::Glibc;
    }
    return std::nullopt;
}

} // namespace cudoctor
