#pragma once

#include <memory>

#include "os/host.hpp"

namespace cudoctor {

/// Returns a view of `host` with these environment variables. `host` must outlive the view.
std::unique_ptr<Host> host_with_variables(const Host& host, NamedValues variables);

} // namespace cudoctor
