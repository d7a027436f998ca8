#pragma once

#include <optional>
#include <vector>

#include "model/finding.hpp"
#include "solver/search.hpp"

namespace cudoctor {

/// Consecutive releases that are rejected for the same reason.
struct Rejection {
    const Product* product = nullptr;
    Strings versions; ///< The newest version comes first.
    Version cuda;     ///< The CUDA is set only if another build of this release was picked.
    Misfit misfit;
};

/// One change that makes the requests solvable. The fields that need no change are empty.
struct PlanAlternative {
    std::optional<std::size_t> free_request; ///< The index of the request to unconstrain.
    Version driver;
    Version python;
    Version glibc;
    bool wsl = false;
    bool separate = false; ///< True if each request is solvable in an environment of its own.
    BuildSet outcome;
};

/// Explains why no set of builds exists for a device.
struct Obstacle {
    Requests conflict; ///< A minimal subset of the requests that cannot be solved.
    std::vector<Rejection> rejections;
    std::optional<PlanAlternative> alternative;
};

struct PackagePlan {
    std::optional<Device> device; ///< The device is empty if nothing fits.
    Version python;               ///< The machine's Python, or the one that the solver chose.
    BuildSet builds;
    std::vector<Rejection> rejections; ///< These explain why no newer release was picked.
    /// Explains why the GPU goes unused, or why nothing fits at all.
    std::optional<Obstacle> obstacle;
    bool rests_on_a_guess = false; ///< True if a build's unconfirmed GPU targets lack this GPU.
    /// The tables do not know these packages, so pip or the add-on's makers decide their versions.
    std::vector<DependencyLine> others;
    std::vector<std::shared_ptr<const Build>>
        storage; ///< This owns the builds that are not listed.
};

struct PlanReport {
    Snapshot machine;
    PackagePlan plan;
    Fix steps;
    Findings findings;
};

/// Returns the newest set of builds that uses the GPU, or else the newest set for the CPU.
PackagePlan make_plan(const Requests& requests, const MachineFacts& site);

/// Returns a package that is passed on, as pip takes it.
std::string requirement_text(const DependencyLine& line);

/// Returns a line such as "PyTorch 2.9.0 to 2.16.0: it has no wheel for Python 3.9".
Message describe_rejection(const Rejection& rejection);

} // namespace cudoctor
