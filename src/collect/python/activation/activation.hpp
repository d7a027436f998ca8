#pragma once

#include <optional>
#include <string>

#include "collect/collector.hpp"

namespace cudoctor {

struct ActivatedEnvironment {
    NamedValues variables; ///< These are the host's own, unless a script changes one that matters.
    Activation activation;
};

/// Computes the variables after `shell` has activated the venv or conda environment at `prefix`. No
/// script is applied without a `shell`, or if the environment is already active.
ActivatedEnvironment read_activation(Collector& collector, const std::string& prefix,
                                     std::optional<Shell> shell);

} // namespace cudoctor
