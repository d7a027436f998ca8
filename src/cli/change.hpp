#pragma once

#include <functional>

#include "apply/context.hpp"
#include "cli/commands.hpp"
#include "model/repair.hpp"

namespace cudoctor {

/// What the commands that change things share: it asks for consent on behalf of `work`, and shows
/// its report or its Failure.
ExitStatus run_change(const Host& host, const Options& options, const TextStyle& style,
                      const std::function<void(const RepairContext&, RepairReport&)>& work);

} // namespace cudoctor
