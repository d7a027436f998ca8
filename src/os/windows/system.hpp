#pragma once

#include <string>
#include <vector>

#include "os/host.hpp"

namespace cudoctor {

HostFacts read_host_facts();
NamedValues read_registry_values(const std::string& key);
Strings read_registry_subkeys(const std::string& key);
std::vector<PciDevice> read_display_adapters();
Strings read_ancestor_processes();

} // namespace cudoctor
