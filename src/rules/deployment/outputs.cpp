#include "rules/deployment/outputs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/describe.hpp"

namespace cudoctor {
namespace {

Finding report_pair(const Comparison& comparison, const ComparedPair& pair) {
    Finding finding{.code = Code::OutputMismatch,
                    .subject = pair.name,
                    .fix = {{Message("compare.fix-same-run")}}};
    const auto count = [](std::uint64_t number) { return static_cast<std::int64_t>(number); };
    if (!pair.a) {
        finding.message = Message("compare.one-sided")
                              .with("name", pair.name)
                              .with("folder", pair.path_a.empty() ? comparison.a : comparison.b);
        finding.evidence = {found(Message::verbatim(pair.path_a + pair.path_b))};
    } else if (!pair.same_shape()) {
        finding.message = Message("compare.shapes").with("name", pair.name);
        finding.evidence = {
            found(Message::verbatim(describe_tensor({pair.path_a, pair.a->type, pair.a->shape}))),
            found(Message::verbatim(describe_tensor({pair.path_b, pair.b->type, pair.b->shape})))};
    } else if (pair.nans > 0) {
        finding.message = Message("compare.nans")
                              .with("name", pair.name)
                              .with("count", count(pair.nans))
                              .with("total", count(pair.elements));
        finding.evidence = {found(
            Message("compare.first").with("element", describe_element(pair.first_nan.value())))};
        finding.fix = {{Message("compare.fix-nan")}};
    } else {
        const auto& first = pair.first_beyond.value();
        const Tolerance& allowed = first.tolerance;
        finding.message = Message("compare.beyond")
                              .with("name", pair.name)
                              .with("count", count(pair.beyond))
                              .with("total", count(pair.elements));
        finding.evidence = {
            found(Message("compare.first").with("element", describe_element(first))),
            needs(Message::verbatim(
                fmt::format("|A - B| <= {:g} + {:g} * |B|", allowed.absolute, allowed.relative)))};
        // No setting of precision explains a difference between integers.
        if (allowed.absolute > 0 || allowed.relative > 0 || comparison.tolerance.absolute == 0) {
            finding.fix = {{Message("compare.fix-narrow")}};
        } else {
            finding.evidence.push_back(because(Message("compare.integers-exact")));
        }
    }
    return finding;
}

} // namespace

Findings check_comparison(const Comparison& comparison) {
    Findings findings;
    for (const auto& pair : comparison.pairs) {
        if (!pair.passed()) {
            findings.push_back(report_pair(comparison, pair));
        }
    }
    if (findings.empty() && std::ranges::all_of(comparison.pairs, [](const ComparedPair& pair) {
            return pair.elements == 0;
        })) {
        findings.push_back(
            {.code = Code::OutputMismatch,
             .subject = comparison.a,
             .message = Message("compare.nothing"),
             .evidence = {found(
                 Message("compare.no-numbers").with("a", comparison.a).with("b", comparison.b))},
             .fix = {{Message("compare.fix-same-run")}}});
    }
    return findings;
}

} // namespace cudoctor
