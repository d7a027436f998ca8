#include "render/text/text.hpp"

#include <algorithm>
#include <array>

#include "base/credentials.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "model/environments.hpp"
#include "render/shell/command_line.hpp"
#include "render/text/wrap.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t finding_label_width = 11;

/// Hides credentials first: a line break after a credential's name would hide it from `write_text`.
std::string wrap_text(const std::string& text, std::size_t start, std::size_t indent,
                      std::size_t width) {
    return width == 0 ? text : wrap(hide_credentials(text), start, indent, width);
}

std::string coloured(const std::string& text, std::string_view code, const TextStyle& style) {
    return style.colour
               ? std::string("\x1B[").append(code).append("m").append(text).append("\x1B[0m")
               : text;
}

class Page {
public:
    Page(const System& system, const TextStyle& style) : system_(&system), style_(style) {}

    void add_summary(const std::vector<SummaryRow>& rows) {
        std::size_t summary_label_width = 9;
        for (const auto& row : rows) {
            summary_label_width = std::max(summary_label_width, display_width(say(row.label)) + 2);
        }
        for (const auto& row : rows) {
            for (const auto& line : row.lines) {
                add_row(0, &line == row.lines.data() ? say(row.label) : "", summary_label_width,
                        say(line));
            }
        }
    }

    void add_finding(const Finding& finding, bool with_recipe = true) {
        out_ += '\n';
        add_heading(finding, 0);
        add_evidence(finding, 2);
        for (const auto& consequence : finding.consequences) {
            add_heading(consequence, 2);
            add_evidence(consequence, 4);
        }
        add_fix(finding, with_recipe);
    }

    void add_command(const Strings& command) { out_ += render_command(command, *system_, style_); }

    void add_line(const Message& line, std::string_view lead = {}) {
        out_.append(lead) += render_line(line, style_);
    }

    std::string take() { return std::move(out_); }

private:
    std::string say(const Message& message) const { return printable(message.in(style_.language)); }

    void add_row(std::size_t indent, const std::string& label, std::size_t width,
                 const std::string& text) {
        const std::size_t gap = width - std::min(width - 1, display_width(label));
        const std::size_t start = indent + display_width(label) + gap;
        out_.append(indent, ' ').append(label).append(gap, ' ');
        out_.append(wrap_text(text, start, start, style_.width)) += '\n';
    }

    void add_heading(const Finding& finding, std::size_t indent) {
        constexpr std::array<std::string_view, 3> colours{"1;31", "1;33", "1;36"};
        const auto severity = static_cast<std::size_t>(finding.severity);
        const std::string lead =
            std::string(indent, ' ') + (indent > 0 ? say(Message("summary.therefore")) : "");
        const std::string label = say(Message::of("severity", finding.severity))
                                      .append("[")
                                      .append(name_of(finding.code))
                                      .append("]");
        out_ += lead + coloured(label, colours.at(severity), style_) + ": ";
        out_ += wrap_text(say(finding.message), display_width(lead + label) + 2, indent + 4,
                          style_.width) +
                '\n';
    }

    void add_evidence(const Finding& finding, std::size_t indent) {
        for (const auto& evidence : finding.evidence) {
            const std::string label = say(Message::of("evidence", evidence.kind));
            if (evidence.details.empty()) {
                add_row(indent, label, finding_label_width, say(evidence.text));
            } else if (last_search_ == evidence) {
                add_row(indent, label, finding_label_width, say(Message("summary.same-folders")));
            } else if (!style_.verbose) {
                const bool complete = evidence.details.size() == 1;
                add_row(indent, label, finding_label_width,
                        say(complete ? evidence.text
                                     : Message("summary.more-with-v").with("text", evidence.text)));
            } else {
                for (const auto& detail : evidence.details) {
                    add_row(indent, &detail == evidence.details.data() ? label : "",
                            finding_label_width, say(detail));
                }
            }
            if (!evidence.details.empty()) {
                last_search_ = evidence;
            }
        }
    }

    void add_fix(const Finding& finding, bool with_recipe) {
        const Fix& fix = finding.fix;
        const auto* earlier =
            find_first(fixed_, [&](const Finding* other) { return other->fix == fix; });
        if (earlier != nullptr && !fix.empty()) {
            add_row(2, say(Message("summary.fix")), finding_label_width,
                    say(Message("summary.same-fix").with("subject", (*earlier)->subject)));
            return;
        }
        fixed_.push_back(&finding);
        if (!with_recipe) {
            // The step's sentence leads up to a command, which is left out here.
            const Fix way = finding.way(!finding.is_repairable(false));
            const auto acts = [](const FixStep& step) {
                return !std::holds_alternative<Hint>(step.action);
            };
            // Where a package is replaced, the new one says more than the removal.
            const FixStep* first = find_first(way, [&](const FixStep& step) {
                return acts(step) && !std::holds_alternative<RemovePackages>(step.action);
            });
            first = first != nullptr ? first : find_first(way, acts);
            std::string step = first->text.in(style_.language);
            for (const std::string_view colon : {":", "："}) {
                step.resize(step.size() - (step.ends_with(colon) ? colon.size() : 0));
            }
            const bool changes_packages = !command_of(first->action).empty();
            add_row(2, say(Message("summary.fix")), finding_label_width,
                    say(changes_packages ? Message("summary.fix-will").with("step", step)
                                         : Message("summary.fix-can")));
            return;
        }
        for (std::size_t i = 0; i < fix.size(); ++i) {
            std::string label = i == 0 ? say(Message("summary.fix")) : "";
            if (i > 0 && fix[i].alternative && !fix[i - 1].alternative) {
                label = say(Message("summary.or"));
            }
            if (i == 0 || fix[i].text != fix[i - 1].text) {
                add_row(2, label, finding_label_width, say(fix[i].text));
            }
            if (const std::string line = shell_line(fix[i].action, system_->shell, system_->os);
                !line.empty()) {
                out_.append(4 + finding_label_width, ' '); // Users copy commands, so do not wrap.
                out_ += coloured(printable(line), "1", style_) + '\n';
            }
        }
    }

    const System* system_;
    TextStyle style_;
    std::string out_;
    Evidence last_search_;
    std::vector<const Finding*> fixed_;
};

} // namespace

std::string render_line(const Message& message, const TextStyle& style, std::string_view lead) {
    const std::size_t start = display_width(lead);
    const std::size_t indent = start > 0 && trim(lead).empty() ? start + 2 : start;
    return std::string(lead) +
           wrap_text(printable(message.in(style.language)), start, indent, style.width) + '\n';
}

std::string render_findings(const System& system, const Findings& findings,
                            const TextStyle& style) {
    Page page(system, style);
    for (const auto& finding : findings) {
        page.add_finding(finding);
    }
    return page.take();
}

Message verdict_of(const Findings& findings, const Message& all_clear) {
    const auto count = [&](Severity severity) {
        auto total = std::ranges::count(findings, severity, &Finding::severity);
        for (const auto& finding : findings) {
            total += std::ranges::count(finding.consequences, severity, &Finding::severity);
        }
        return total;
    };
    const auto errors = count(Severity::Error);
    const auto warnings = count(Severity::Warning);
    return errors + warnings == 0
               ? all_clear
               : Message("summary.counts").with("errors", errors).with("warnings", warnings);
}

std::string render_page(const std::vector<SummaryRow>& rows, const System& system,
                        const Findings& findings, const Message& closing, const TextStyle& style) {
    Page summary(system, style);
    summary.add_summary(rows);
    const std::string text = summary.take() + render_findings(system, findings, style) + "\n" +
                             render_line(closing, style);
    return text.substr(text.find_first_not_of('\n'));
}

Message headline_of(const Snapshot& snapshot, const Findings& findings) {
    const Health health = health_of(snapshot, findings);
    if (health == Health::Healthy) {
        return Message("summary.healthy");
    }
    const Finding* const worst = find_first(
        findings, [](const Finding& finding) { return finding.severity != Severity::Note; });
    if (health == Health::NoFramework || worst == nullptr || worst->code == Code::NothingChecked) {
        return Message("summary.no-verdict");
    }
    if (health == Health::Broken) {
        return Message("summary.will-fail");
    }
    const bool only_optional = std::ranges::all_of(findings, [&](const Finding& finding) {
        return finding.severity == Severity::Note || serves_rare_features(snapshot, finding);
    });
    return only_optional ? Message("summary.only-optional") : Message("summary.may-fail");
}

std::string render_command(const Strings& command, const System& system, const TextStyle& style) {
    return "    " +
           coloured(printable(shell_line(Manual{command}, system.shell, system.os)), "1", style) +
           '\n';
}

std::string render_check(const Snapshot& snapshot, const Findings& findings, const TextStyle& style,
                         const std::optional<std::string>& target) {
    Page page(snapshot.system, style);
    page.add_line(headline_of(snapshot, findings));
    const bool names_fix = target && std::ranges::any_of(findings, can_be_fixed);
    if (names_fix) {
        const bool mends_all = std::ranges::all_of(findings, [](const Finding& finding) {
            return finding.severity != Severity::Error || can_be_fixed(finding);
        });
        page.add_line(mends_all ? Message("summary.type-this") : Message("summary.type-this-too"));
        page.add_command({"cudoctor", "fix", *target});
    }
    page.add_line(Message());
    page.add_summary(summarise(snapshot, style.verbose));
    Strings optional;
    for (const auto& finding : findings) {
        const bool is_brief = names_fix && !style.verbose && can_be_fixed(finding);
        if (is_brief && finding.severity == Severity::Warning &&
            serves_rare_features(snapshot, finding)) {
            add_once(optional, finding.subject);
        } else {
            page.add_finding(finding, !is_brief);
        }
    }
    if (!optional.empty()) {
        page.add_line(Message("summary.optional-libraries").with("libraries", optional), "\n");
    }
    if (const Message counts = verdict_of(findings, {}); counts != Message()) {
        page.add_line(names_fix && !style.verbose
                          ? Message("summary.counts-and-v").with("counts", counts)
                          : counts,
                      "\n");
    }
    return page.take();
}

std::string render_text(const Snapshot& snapshot, const Findings& findings,
                        const TextStyle& style) {
    return render_page(summarise(snapshot, style.verbose), snapshot.system, findings,
                       verdict_of(findings, Message("summary.healthy")), style);
}

Message verdict_of_log(const LogReading& reading, const Findings& findings) {
    Message all_clear = findings.empty() ? Message("log.nothing") : Message("log.only-notes");
    if (reading.ending && reading.ending->status == 0) {
        all_clear = Message("log.succeeded");
    } else if (reading.empty && !reading.ending) {
        all_clear = Message("log.empty");
    }
    return verdict_of(findings, all_clear);
}

std::string render_log_text(const LogReading& reading, const System& system,
                            const Findings& findings, const TextStyle& style) {
    return render_page(summarise_log(reading), system, findings, verdict_of_log(reading, findings),
                       style);
}

} // namespace cudoctor
