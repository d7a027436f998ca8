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

    bool any() const { return os || gpu || capability || driver || python || glibc || no_avx; }
};

/// Returns the target's snapshot, overridden by the flags. If the flags name an OS or a GPU and
/// there is no target, the snapshot holds only what the flags say.
Result<Snapshot> machine_to_fit(const Session& session, const Target& target,
                                const MachineFlags& flags);
/// Returns the machine that `check` assumes. What the flags leave out is as on this machine, or on
/// that of the target if it is a saved report. It has a Python only if the flags name one.
Result<Snapshot> machine_to_assume(const Session& session, const Target& target,
                                   const MachineFlags& flags);

} // namespace cudoctor::api
