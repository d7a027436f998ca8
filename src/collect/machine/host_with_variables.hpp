#pragma once

#include <memory>

#include "os/host.hpp"

namespace cudoctor {

/// The machine behind `host`, which must outlive it, as a program with these variables sees it.
std::unique_ptr<Host> host_with_variables(const Host& host, NamedValues variables);

} // namespace cudoctor
