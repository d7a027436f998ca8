#pragma once

#include <cstdint>
#include <optional>

#include "base/message.hpp"
#include "model/snapshot.hpp"
#include "tables/builds.hpp"

// Whether one build suits a machine, and two suit each other.
namespace cudoctor {

/// What of a machine decides. What is unknown rules nothing out.
struct MachineFacts {
    Os os = Os::Linux;
    Version glibc;
    bool lacks_avx = false;
    Version python;
    std::string gpu;                   ///< Empty if there is none.
    std::vector<Version> capabilities; ///< A build must run on each chip that the name may mean.
    Version driver;
    Version cuda_level;
    bool trusts_unconfirmed = false; ///< An unconfirmed build's architectures rule nothing out.

    /// The newest branch of the driver that the GPU can have; unknown while there is no last one.
    Version last_driver() const;
    MachineFacts with_driver(const Version& version) const;
    /// The same GPU and driver, under a Linux with a Python of its own.
    MachineFacts in_wsl() const;
};
/// For the newest of the GPUs in use. Without a driver it counts on the newest that the GPU can
/// get.
MachineFacts facts_of(const Snapshot& snapshot);
/// The GPUs that a program would use: the visible ones, or all if none is.
std::vector<const Gpu*> gpus_in_use(const Snapshot& snapshot);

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
/// Why the two cannot share an environment, if they cannot.
std::optional<Message> find_clash(const Build& one, const Build& other);

/// NVIDIA's wheels that a build needs and does not bring, as ranges. None if they do not serve it.
std::vector<Requirement> wheels_needed_by(const Build& build);

} // namespace cudoctor
