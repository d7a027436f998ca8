#pragma once

#include <optional>
#include <string>

#include "api/target.hpp"

namespace cudoctor::api {

/// These describe another machine, in the words that a person has typed.
struct MachineFlags {
    std::optional<std::string> os;
    std::optional<std::string> gpu;
    std::optional<std::string> capability;
    std::optional<std::string> driver;
    std::optional<std::string> python;
    std::optional<std::string> glibc;
    bool no_avx = false;
};

/// Returns the target, changed as the flags say. With a system or a GPU and no target, the result
/// is another machine, of which only the flags are known.
Result<Snapshot> machine_to_fit(const Session& session, const Target& target,
                                const MachineFlags& flags);

} // namespace cudoctor::api
