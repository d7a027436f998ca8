#include "collect/machine/host_with_variables.hpp"

#include "os/forwarding_host.hpp"

namespace cudoctor {

std::unique_ptr<Host> host_with_variables(const Host& host, NamedValues variables) {
    return std::make_unique<ForwardingHost>(host, std::move(variables));
}

} // namespace cudoctor
