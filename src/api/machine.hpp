#pragma once

#include <optional>
#include <string>

#include "api/target.hpp"

namespace cudoctor::api {

/// These options describe another machine. Their values are the text that the user typed.
struct MachineFlags {
    std::optional<std::string> os;
    std::optional<std::string> gpu;
    std::optional<std::string> capability;
    std::optional<std::string> driver;
    std::optional<std::string> python;
    std::optional<std::string> glibc;
    bool no_avx = false;
};

/// Returns the target's snapshot, overridden by the flags. If the flags name an OS or a GPU and
/// there is no target, the snapshot holds only what the flags say.
Result<Snapshot> machine_to_fit(const Session& session, const Target& target,
                                const MachineFlags& flags);

} // namespace cudoctor::api
