#pragma once

#include <cstdint>
#include <vector>

#include "apply/packages/packages.hpp"
#include "model/repair.hpp"

namespace cudoctor {

/// Whose search for libraries a cure changes.
enum class Scope : std::uint8_t { Environment, User };

/// A finding's fix, in the form in which `fix` applies it.
struct Repair {
    Finding finding;
    Scope scope = Scope::User;
    Fix steps; ///< For the person who approves it.

    PackageOrder packages;
    std::vector<Strings> archives; ///< The operands of each InstallArchive.
    Strings set_aside;
    Strings bypassed;  ///< Wrong copies outside the target's own folder, which stay there.
    NamedValues links; ///< Each path, and its target.
    VariableChanges variables;
};

/// The ways in which software alone can mend the finding, the preferred one first.
std::vector<Repair> repairs_for(const RepairContext& context, const Snapshot& snapshot,
                                const Finding& finding);
/// True if `earlier` changes packages that `later` was worked out from, so that it is out of date
/// then.
bool depends_on(const Repair& later, const Repair& earlier, const Snapshot& snapshot);

} // namespace cudoctor
