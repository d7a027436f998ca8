#pragma once

#include <cstdint>
#include <optional>

#include "base/message.hpp"
#include "model/snapshot.hpp"
#include "tables/builds.hpp"

// These functions put the verdicts of fit/ on a known build into the words of a plan.
namespace cudoctor {

/// The solver varies these facts of a machine. What is unknown rules nothing out.
struct MachineFacts {
    Os os = Os::Linux;
    Version glibc;
    bool lacks_avx = false;
    Version python;
    std::string gpu;                   ///< This is empty if there is none.
    std::vector<Version> capabilities; ///< A build must run on each chip that the name may mean.
    Driver driver;
    bool trusts_unconfirmed = false; ///< An unconfirmed build's architectures rule nothing out.

    /// Returns the newest branch of the driver that the GPU can have, if there is a last one.
    Version last_driver() const;
    MachineFacts with_driver(const Version& version) const;
    /// Returns the same GPU and driver, under a Linux with a Python of its own.
    MachineFacts in_wsl() const;
};
/// Takes the newest of the GPUs in use. Without a driver it counts on the newest one for that GPU.
MachineFacts facts_of(const Snapshot& snapshot);

struct Misfit {
    /// In the order in which they are tested, so a later one came closer.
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
