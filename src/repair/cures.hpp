#pragma once

#include <cstdint>
#include <vector>

#include "model/repair.hpp"
#include "repair/packages.hpp"

namespace cudoctor {

/// Whose search for libraries a cure changes.
enum class Scope : std::uint8_t { Environment, User };

/// A finding's fix, in the form in which `fix` applies it.
struct Cure {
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
std::vector<Cure> cures_for(const Workshop& shop, const Snapshot& snapshot, const Finding& finding);
/// True if `earlier` changes packages that `later` was worked out from, so that it is out of date
/// then.
bool depends_on(const Cure& later, const Cure& earlier, const Snapshot& snapshot);

} // namespace cudoctor
