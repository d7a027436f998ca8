#pragma once

#include <memory>

#include "apply/transaction/changes.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Returns a view of `host` as it would be after the changes, so that they can be checked first.
/// Both arguments must outlive the view.
std::unique_ptr<Host> host_with_changes(const Host& host, const Changes& changes);

} // namespace cudoctor
