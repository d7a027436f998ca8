#include "deploy/compare/compare.hpp"

#include <charconv>
#include <cmath>

#include "cli/commands.hpp"
#include "os/console.hpp"
#include "render/comparison.hpp"
#include "rules/deployment/outputs.hpp"

namespace cudoctor {
namespace {

std::optional<Message> take_number(std::string_view option, const std::optional<std::string>& typed,
                                   double& value) {
    if (!typed) {
        return std::nullopt;
    }
    const char* const end = typed->data() + typed->size();
    const auto parsed = std::from_chars(typed->data(), end, value);
    const bool sound =
        parsed.ec == std::errc() && parsed.ptr == end && std::isfinite(value) && value >= 0;
    return sound ? std::nullopt : std::optional(bad_value(option, *typed, "0, 0.001, 1e-5, ..."));
}

/// --atol alone means that and nothing more; beside --precision it replaces half of the preset.
Result<RequestedTolerance, Message> tolerance_of(const DeployFlags& flags) {
    const std::string precision = lower(flags.precision.value_or("fp32"));
    if (precision != "fp32" && precision != "fp16") {
        return bad_value("--precision", flags.precision.value_or(""), "fp32, fp16");
    }
    const bool has_preset = flags.precision || (!flags.atol && !flags.rtol);
    const double preset = precision == "fp32" ? 1e-4 : 1e-2;
    RequestedTolerance tolerance{.limits = has_preset ? Tolerance{preset, preset} : Tolerance(),
                                 .absolute_is_preset = has_preset && !flags.atol,
                                 .relative_is_preset = has_preset && !flags.rtol};
    auto error = take_number("--atol", flags.atol, tolerance.limits.absolute);
    if (error = error ? error : take_number("--rtol", flags.rtol, tolerance.limits.relative);
        error) {
        return std::move(*error);
    }
    return tolerance;
}

} // namespace

ExitStatus run_compare(const Host& host, const Options& options, const TextStyle& style) {
    const Strings& items = options.items;
    if (items.size() != 2 || items.front().empty() || items.back().empty()) {
        return refuse(Message("compare.usage"), options);
    }
    const std::string dtype = options.deploy.dtype.value_or("");
    const std::string raw_type = number_type_named(dtype);
    // NumPy counts bytes in i8 and u8, and file endings count bits.
    if (!dtype.empty() && (raw_type.empty() || dtype.size() == 2)) {
        return refuse(
            bad_value("--dtype", dtype, "float32, float16, float64, int32, int64, uint8, ..."),
            options);
    }
    const auto tolerance = tolerance_of(options.deploy);
    const auto comparison =
        tolerance ? compare_outputs(host, items.front(), items.back(), *tolerance, raw_type)
                  : tolerance.error();
    if (!comparison) {
        return refuse(comparison.error(), options);
    }
    const Findings findings = check_comparison(*comparison);
    write_text(Stream::Output, options.json
                                   ? render_comparison_json(*comparison, findings, options.language)
                                   : render_comparison_text(*comparison, findings, style));
    return status_of(findings);
}

} // namespace cudoctor
