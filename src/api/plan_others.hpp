#pragma once

#include "base/message.hpp"
#include "base/result.hpp"
#include "formats/python/dependency.hpp"

namespace cudoctor::api {

/// Parses an argument of `plan` that names no product. It refuses a likely slip, because pip would
/// install whatever has taken that name.
Result<DependencyLine> parse_other_package(const std::string& typed);

} // namespace cudoctor::api
