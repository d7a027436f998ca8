#pragma once

#include <string>

#include "apply/transaction/transaction.hpp"
#include "model/repair.hpp"

namespace cudoctor {

/// With one change for each list.
VariableChanges merged(VariableChanges changes);
/// The list's entries after the change.
Strings changed_list(const Host& host, const ListChange& change, const std::string& value);
/// What a program gets that starts after the changes are made in this terminal.
NamedValues changed_environment(const Host& host, const VariableChanges& changes);
/// The same in a new terminal, once they are saved: on Windows the machine's PATH stays in front.
NamedValues environment_once_saved(const Host& host, VariableChanges changes);

/// Whether the user's own settings give new terminals the variable.
bool is_saved_by_user(const RepairContext& context, const std::string& name);
/// `topic` names the changes among others: saving it again replaces them.
bool are_saved(const RepairContext& context, const std::string& topic,
               const VariableChanges& changes);
/// For the user's new terminals: in the registry, or in a script that the shells' start-up files
/// run.
void save_variables(Transaction& transaction, const std::string& topic,
                    const VariableChanges& changes);

} // namespace cudoctor
