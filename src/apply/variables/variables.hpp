#pragma once

#include <string>

#include "apply/transaction/transaction.hpp"
#include "model/repair.hpp"

namespace cudoctor {

/// Returns the entries of the list `value` after the change.
Strings changed_list(const Host& host, const ListChange& change, const std::string& value);
/// Returns this terminal's environment with the changes applied.
NamedValues changed_environment(const Host& host, const VariableChanges& changes);
/// Returns a new terminal's environment once the changes are saved. Windows' system PATH is first.
NamedValues environment_once_saved(const Host& host, VariableChanges changes);

/// True if the user's own registry settings or shell start-up files set the variable.
bool is_saved_by_user(const RepairContext& context, const std::string& name);
/// `topic` labels a group of changes. Saving the same topic again replaces that group.
bool are_saved(const RepairContext& context, const std::string& topic,
               const VariableChanges& changes);
/// Saves the changes for new terminals: in the registry, or in a script that shells run at start.
void save_variables(Transaction& transaction, const std::string& topic,
                    const VariableChanges& changes);

} // namespace cudoctor
