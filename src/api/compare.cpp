#include "api/compare.hpp"

#include "deploy/compare/compare.hpp"
#include "rules/deployment/outputs.hpp"

namespace cudoctor::api {

Result<CompareResult> compare(const Session& session, const CompareRequest& request) {
    // If only one limit is given, the other is 0. With --precision, the other keeps its preset.
    const bool has_preset = request.preset || (!request.atol && !request.rtol);
    const double preset = has_preset ? request.preset.value_or(fp32_tolerance) : 0;
    RequestedTolerance tolerance{.absolute_is_preset = has_preset && !request.atol,
                                 .relative_is_preset = has_preset && !request.rtol};
    tolerance.limits.absolute = request.atol.value_or(preset);
    tolerance.limits.relative = request.rtol.value_or(preset);
    auto comparison =
        compare_outputs(*session.host, request.a, request.b, tolerance, request.raw_type);
    if (!comparison) {
        return comparison.error();
    }
    Findings findings = check_comparison(*comparison);
    return CompareResult{std::move(*comparison), std::move(findings)};
}

} // namespace cudoctor::api
