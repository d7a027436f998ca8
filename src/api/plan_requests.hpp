#pragma once

#include "base/message.hpp"
#include "base/result.hpp"
#include "solver/search.hpp"

namespace cudoctor::api {

struct WantedPackages {
    Requests requests;
    std::vector<DependencyLine> others; ///< The tables do not know these packages.
};

/// Parses the arguments of `plan`, in the syntax of pip, conda or `install`. Returns one request
/// per product. A companion (torchvision) comes after its anchor (torch).
Result<WantedPackages> parse_requests(const Strings& items);

} // namespace cudoctor::api
