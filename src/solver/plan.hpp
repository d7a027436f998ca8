#pragma once

#include <optional>
#include <vector>

#include "model/finding.hpp"
#include "solver/search.hpp"

namespace cudoctor {

/// Releases in a row that fail for one reason.
struct Rejection {
    const Product* product = nullptr;
    Strings versions; ///< The newest first.
    Version cuda;     ///< Only where another build of the release was picked.
    Misfit misfit;
};

/// One change after which a set exists. Of its parts, those that stay as they are are empty.
struct PlanAlternative {
    std::optional<std::size_t> free_request; ///< Whose constraint has to go.
    Version driver;
    Version python;
    Version glibc;
    bool wsl = false;
    bool separate = false; ///< Each request alone has a set.
    BuildSet outcome;
};

/// Why no set exists for a device.
struct Obstacle {
    Requests conflict; ///< No smaller part of the requests fails too.
    std::vector<Rejection> rejections;
    std::optional<PlanAlternative> alternative;
};

struct PackagePlan {
    std::optional<Device> device; ///< None if nothing fits.
    Version python;               ///< The site's, or the one that was chosen for it.
    BuildSet builds;
    std::vector<Rejection> rejections; ///< Of all that is newer.
    /// To the GPU if there is one that goes unused, or to any set if nothing fits.
    std::optional<Obstacle> obstacle;
    bool rests_on_a_guess = false; ///< It takes a build whose known architectures lack this GPU.
};

struct PlanReport {
    Snapshot machine;
    PackagePlan plan;
    Fix steps;
    Findings findings;
};

/// The newest set that uses the GPU, or else the newest for the CPU.
PackagePlan make_plan(const Requests& requests, const MachineFacts& site);

/// Returns a line such as "PyTorch 2.9.0 to 2.16.0: it has no wheel for Python 3.9".
Message describe_rejection(const Rejection& rejection);

} // namespace cudoctor
