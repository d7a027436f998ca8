#pragma once

#include "base/message.hpp"
#include "base/result.hpp"
#include "solver/search.hpp"

namespace cudoctor::api {

/// Reads the packages that `plan` was given, as pip, conda or `install` would spell them. The
/// result has one request for each product, and a companion's anchor comes before it.
Result<Requests> parse_requests(const Strings& items);

} // namespace cudoctor::api
