#pragma once

#include <optional>

#include "api/session.hpp"
#include "model/comparison.hpp"

namespace cudoctor::api {

struct CompareRequest {
    std::string a;
    std::string b;
    std::optional<double> preset; ///< The preset is the tolerance that --precision selects.
    std::optional<double> atol;
    std::optional<double> rtol;
    std::string raw_type;
};

struct CompareResult {
    Comparison comparison;
    Findings findings;
};

constexpr double fp32_tolerance = 1e-4;
constexpr double fp16_tolerance = 1e-2;

Result<CompareResult> compare(const Session& session, const CompareRequest& request);

} // namespace cudoctor::api
