#include "collect/deep/child_report.hpp"

#include <cmath>
#include <cstdlib>
#include <limits>

#include "base/credentials.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "os/text_encoding.hpp"

namespace cudoctor {
namespace {

/// The results are about 3 in magnitude, and exact on any GPU unless it uses a fast algorithm.
constexpr double tolerance = 0.05;

struct Report {
    Strings loaded;
    Strings failure;
    Strings chatter; ///< The libraries themselves printed these lines.
    bool done = false;
};

void take_line(const std::string& line, Report& report, DeepStep& step) {
    const auto [key, value] = split_pair(line, '\t');
    if (key == "step") {
        step.stage = value;
    } else if (key == "version") {
        step.version = value;
    } else if (key == "loaded") {
        report.loaded.push_back(value);
    } else if (key == "error") {
        step.outcome = DeepOutcome::Failed;
        step.code = parse_integer(value).value_or(0);
    } else if (key == "failure" || key == "wrong") {
        step.outcome = key == "wrong" ? DeepOutcome::WrongResult : DeepOutcome::Failed;
        report.failure.push_back(value);
    } else if (key == "cpu-error" || key == "gpu-error") {
        // A saved report cannot tell infinity from NaN, so both become NaN here.
        const double measured = std::strtod(value.c_str(), nullptr);
        const double error =
            std::isfinite(measured) ? measured : std::numeric_limits<double>::quiet_NaN();
        (key == "cpu-error" ? step.cpu_error : step.gpu_error) = error;
        step.outcome = error <= tolerance ? step.outcome : DeepOutcome::WrongResult;
    } else if (key == "no-test") {
        step.outcome = DeepOutcome::Skipped;
        step.skipped_for = SkipReason::NoTest;
    } else if (key == "done") {
        report.done = true;
    } else if (!trim(line).empty()) {
        report.chatter.push_back(line);
    }
}

Strings last_of(Strings lines, std::size_t count) {
    constexpr std::size_t width = 400;
    lines.erase(lines.begin(),
                lines.end() - static_cast<std::ptrdiff_t>(std::min(count, lines.size())));
    for (auto& line : lines) {
        line = hide_credentials(line); // This comes first, since a cut secret is not recognised.
        const std::u16string wide = to_utf16(line);
        line = printable(wide.size() > width ? to_utf8(wide.substr(0, width)) + "..." : line);
    }
    return lines;
}

} // namespace

Strings read_child_report(const CommandResult& result, DeepStep& step) {
    if (result.ending == CommandResult::Ending::NotStarted) {
        return {};
    }
    step.outcome = DeepOutcome::Passed;
    Report report;
    for (const auto& line : split_lines(result.output)) {
        take_line(to_text(line).text, report, step);
    }
    if (!report.done) { // A library may end the process itself, with any status.
        step.outcome = result.ending == CommandResult::Ending::TimedOut ? DeepOutcome::TimedOut
                                                                        : DeepOutcome::Crashed;
        step.code = result.status;
    }
    if (step.went_wrong()) {
        Strings lines = last_of(report.chatter, 3);
        append(lines, last_of(report.failure, 12));
        step.detail = join(lines, "\n");
    }
    return report.loaded;
}

} // namespace cudoctor
