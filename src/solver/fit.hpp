#pragma once

#include <cstdint>
#include <optional>

#include "base/message.hpp"
#include "model/snapshot.hpp"
#include "tables/builds.hpp"

namespace cudoctor {

/// The solver varies these facts of a machine. An unknown fact rules out no build.
struct MachineFacts {
    Os os = Os::Linux;
    Version glibc;
    bool lacks_avx = false;
    Version python;
    std::string gpu;                   ///< The name is empty if there is no GPU.
    std::vector<Version> capabilities; ///< A build must run on each chip that the name may mean.
    Driver driver;
    bool trusts_unconfirmed = false; ///< True to ignore the GPU targets of unconfirmed builds.
    bool may_compile = false;        ///< True to consider builds that the user has to compile.
    std::vector<Dependency> wanted;  ///< The user asks for these packages too.

    /// Returns the last driver branch for the GPU, or an unknown version if support continues.
    Version last_driver() const;
    MachineFacts with_driver(const Version& version) const;
    /// Returns the facts for WSL: the same GPU and driver, Linux, and an unknown Python.
    MachineFacts in_wsl() const;
};
/// Uses the newest GPU in use. If no driver is installed, it assumes the newest one for that GPU.
MachineFacts facts_of(const Snapshot& snapshot);

struct Misfit {
    /// The kinds are tested in this order, so a build with a later kind came closer to fitting.
    enum class Kind : std::uint8_t {
        System,
        Avx,
        GpuTooOld,
        GpuTooNew,
        Python,
        Glibc,
        Driver,
        Clash
    };
    Kind kind = Kind::System;
    Message reason;
};
std::optional<Misfit> find_misfit(const Build& build, const MachineFacts& site);

} // namespace cudoctor
