#pragma once

#include <optional>
#include <vector>

#include "collect/packages/binary_loads.hpp"

namespace cudoctor {

struct CompiledVerdict {
    std::vector<ImportFault> faults;
    std::optional<Consumer> extension;
};

struct CompiledContext {
    const Host* host = nullptr;
    const Python* python = nullptr;
    ModuleFinder* finder = nullptr;
    SourceSearch* search = nullptr;
    BinaryLoads* loads = nullptr;
    bool is_required = false; ///< True if another package requires this one.
};

/// Decides which binaries of a package must load, and finds those that do not. A wheel may hold
/// optional back ends and variants that never load.
CompiledVerdict judge_compiled_package(const CompiledContext& context,
                                       const PackageBinaries& package);

} // namespace cudoctor
