#pragma once

#include <string>

#include "base/message.hpp"
#include "os/host.hpp"

namespace cudoctor::api {

/// Puts the tables in a folder in the place of the embedded ones, and checks them against
/// data/schema.toml. The tables are read once, so this must come before any command.
Result<void> use_tables_from(const Host& host, const std::string& folder);

} // namespace cudoctor::api
