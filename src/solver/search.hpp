#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "solver/clashes.hpp"
#include "solver/fit.hpp"

namespace cudoctor {

struct Request {
    const Product* product = nullptr;
    std::string specifiers; ///< These use pip's syntax. "==2.6.0+cu124" also selects a build.
    std::string package;    ///< The typed package name, if it implies a CUDA (cupy-cuda12x).
    bool only_confirmed = false;
    Version cuda;          ///< The CUDA that a GPU build must have, as in jax[cuda12].
    bool only_cpu = false; ///< True for jax[cpu] and tensorflow-cpu.
    std::string extras;    ///< An application's extras go to pip as they are.
    /// These builds stand for a release that the tables lack.
    std::vector<std::shared_ptr<const Build>> assumed;

    bool allows(const Build& build) const;
    /// Returns the request in command-line syntax.
    std::string text() const;
    bool is_constrained() const {
        return !specifiers.empty() || !package.empty() || cuda.known() || only_cpu;
    }
};
using Requests = std::vector<Request>;
/// A set holds one build for each request.
using BuildSet = std::vector<const Build*>;

/// Returns the build that decides `build`'s CUDA and index: its anchor in the set, or else itself.
const Build& variant_of(const Build& build, const BuildSet& set);

/// Returns the build of the set that `build` runs on, or null.
const Build* anchor_in(const BuildSet& set, const Build& build);

/// Returns the builds that a request allows for the device, newest first.
BuildSet candidates_for(const Request& request, Device device);
/// Returns the compatible set with the newest build for the first request, then for the second, and
/// so on. For Device::Cuda, every build in the set uses the GPU.
std::optional<BuildSet> newest_set(const Requests& requests, const MachineFacts& site,
                                   Device device, Clashes& clashes);

} // namespace cudoctor
