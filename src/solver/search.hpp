#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/clashes.hpp"
#include "solver/fit.hpp"

namespace cudoctor {

struct Request {
    const Product* product = nullptr;
    std::string specifiers; ///< As pip's; "==2.6.0+cu124" picks a build too.
    std::string package;    ///< Such as cupy-cuda12x, if the name that was typed fixes the CUDA.
    bool only_confirmed = false;
    Version cuda;          ///< The CUDA that a GPU build must have, as in jax[cuda12].
    bool only_cpu = false; ///< True for jax[cpu] and tensorflow-cpu.

    bool allows(const Build& build) const;
    /// As it would be typed.
    std::string text() const;
    bool is_constrained() const {
        return !specifiers.empty() || !package.empty() || cuda.known() || only_cpu;
    }
};
using Requests = std::vector<Request>;
/// One for each request.
using BuildSet = std::vector<const Build*>;

/// A companion is built like its anchor in the set, and comes from the same index. Any other build
/// is its own variant.
const Build& variant_of(const Build& build, const BuildSet& set);

/// The builds that a request allows for the GPU or the CPU, the newest first.
BuildSet candidates_for(const Request& request, Device device);
/// The set with the newest build for the first request, of those the newest for the second, and so
/// on. For the GPU, all of it uses the GPU.
std::optional<BuildSet> newest_set(const Requests& requests, const MachineFacts& site,
                                   Device device, Clashes& clashes);

} // namespace cudoctor
