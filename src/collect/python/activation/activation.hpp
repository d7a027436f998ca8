#pragma once

#include <optional>
#include <string>

#include "collect/collector.hpp"

namespace cudoctor {

struct ActivatedEnvironment {
    NamedValues variables; ///< The host's own, unless a script counts.
    Activation activation;
};

/// Works out the variables after `shell` has activated the venv or conda environment at `prefix`.
/// No script counts without a `shell`, or in a terminal where the environment is active already.
ActivatedEnvironment read_activation(Collector& collector, const std::string& prefix,
                                     std::optional<Shell> shell);

} // namespace cudoctor
