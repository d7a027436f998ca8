#pragma once

#include <string>

#include "base/message.hpp"
#include "os/host.hpp"

namespace cudoctor::api {

/// Replaces the embedded tables with the tables in `folder`, and validates them against
/// data/schema.toml. Tables are read only once, so call this before any command.
Result<void> use_tables_from(const Host& host, const std::string& folder);

} // namespace cudoctor::api
