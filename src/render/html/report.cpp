#include <algorithm>
#include <array>

#include "base/data.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "render/report_pages.hpp"
#include "render/shell/command_line.hpp"
#include "render/summary.hpp"
#include "render/text/loads.hpp"

namespace cudoctor {
namespace {

std::string escape(std::string_view text) {
    std::string escaped = replace_all(printable(text), "&", "&amp;");
    escaped = replace_all(replace_all(escaped, "<", "&lt;"), ">", "&gt;");
    return replace_all(escaped, "\"", "&quot;");
}

/// Escapes nothing: `content` must be HTML, and `attributes` must hold no text from the machine.
std::string tag(std::string_view name, const std::string& content,
                const std::string& attributes = {}) {
    return join({"<", std::string(name), attributes.empty() ? "" : " " + attributes, ">", content,
                 "</", std::string(name), ">"},
                "");
}

std::string classes(std::string_view first, std::string_view second = {}) {
    return "class=\"" + std::string(trim(join({std::string(first), std::string(second)}, " "))) +
           "\"";
}

class HtmlPage {
public:
    HtmlPage(const Snapshot& snapshot, const Findings& findings, const TextStyle& style)
        : snapshot_(&snapshot), findings_(&findings), style_(style) {}

    std::string body(const Message& title) const {
        std::string html = tag("h1", say(title));
        html += tag("p", say(verdict_of(*findings_, Message("summary.healthy"))));
        html += heading(Message("report.stack")) + stack();
        html += findings_->empty() ? "" : heading(Message("report.findings"));
        for (const auto& finding : *findings_) {
            html += card(finding, "id=\"" + anchor(finding) + "\" ") + '\n';
        }
        html += snapshot_->consumers.empty() ? "" : heading(Message("report.loads"));
        for (const auto& consumer : snapshot_->consumers) {
            html += tree(consumer);
        }
        for (const auto& section : report_details(*snapshot_)) {
            std::string lines;
            for (const auto& line : section.lines) {
                lines += escape(line) + '\n';
            }
            html += heading(section.title) + tag("pre", lines);
        }
        return html;
    }

    std::string say(const Message& message) const { return escape(message.in(style_.language)); }

private:
    std::string heading(const Message& title) const { return '\n' + tag("h2", say(title)) + '\n'; }

    std::string anchor(const Finding& finding) const {
        return "finding-" + std::to_string(&finding - findings_->data() + 1);
    }

    /// Draws the layers from the GPU to the framework. A fault breaks the link to the next layer.
    std::string stack() const {
        const std::array<std::pair<Layer, Message>, 5> layers{
            {{Layer::Gpu, Message("summary.gpu")},
             {Layer::Driver, Message("summary.driver")},
             {Layer::Cuda, Message::verbatim("CUDA")},
             {Layer::Cudnn, Message::verbatim("cuDNN")},
             {Layer::Framework, Message("report.framework")}}};
        std::string html;
        for (const auto& [layer, name] : layers) {
            std::string content = facts_of(layer);
            const bool absent =
                content.empty() || (layer <= Layer::Driver && snapshot_->gpus.empty());
            content += content.empty() ? tag("p", say(Message("report.none-found"))) : "";
            Severity worst = Severity::Note;
            for (const auto& finding : *findings_) {
                if (finding.severity != Severity::Note && finding.layer() == layer) {
                    worst = std::min(worst, finding.severity);
                    content += tag(
                        "p", tag("a", say(finding.message), "href=\"#" + anchor(finding) + "\""),
                        classes(name_of(finding.severity)));
                }
            }
            const std::string_view sound = absent ? "idle" : "fine";
            const std::string_view state = worst == Severity::Note ? sound : name_of(worst);
            html +=
                tag("li", tag("strong", say(name)) + tag("div", content), classes("layer", state));
            if (layer != Layer::Framework) {
                html += tag("li", link_label(worst), classes("link", state)) + '\n';
            }
        }
        return tag("ol", html, classes("stack"));
    }

    std::string link_label(Severity worst) const {
        if (worst == Severity::Note) {
            return {};
        }
        return say(worst == Severity::Error ? Message("report.broken") : Message("report.weak"));
    }

    std::string facts_of(Layer layer) const {
        std::string html;
        for (const auto& row : summarise(*snapshot_, style_.verbose)) {
            for (const auto& line : row.layer == layer ? row.lines : std::vector<Message>()) {
                html += tag("p", (layer == Layer::Framework ? tag("b", say(row.label)) + " " : "") +
                                     say(line));
            }
        }
        return html;
    }

    std::string card(const Finding& finding, const std::string& attributes) const {
        const std::string mark = say(Message::of("severity", finding.severity)) + "[" +
                                 std::string(name_of(finding.code)) + "]";
        std::string rows;
        for (const auto& evidence : finding.evidence) {
            std::string details;
            for (const auto& detail : evidence.details) {
                details += tag("p", say(detail));
            }
            rows += tag("dt", say(Message::of("evidence", evidence.kind)));
            rows += tag("dd", details.empty()
                                  ? say(evidence.text)
                                  : tag("details", tag("summary", say(evidence.text)) + details));
        }
        std::string html =
            tag("h3", tag("span", mark, classes("severity")) + " " + say(finding.message)) +
            tag("dl", rows + fix(finding));
        for (const auto& consequence : finding.consequences) {
            html += card(consequence, "");
        }
        return tag("section", html, attributes + classes("finding", name_of(finding.severity)));
    }

    std::string fix(const Finding& finding) const {
        const Finding* const first =
            find_first(*findings_, [&](const Finding& other) { return other.fix == finding.fix; });
        if (finding.fix.empty()) {
            return {};
        }
        if (first != &finding) {
            return tag("dt", say(Message("summary.fix"))) +
                   tag("dd", say(Message("summary.same-fix").with("subject", first->subject)));
        }
        std::string html;
        for (const bool alternative : {false, true}) {
            std::string steps;
            for (const auto& step : finding.fix) {
                const System& system = snapshot_->system;
                const std::string line = shell_line(step.action, system.shell, system.os);
                if (step.alternative == alternative) {
                    steps +=
                        tag("p", say(step.text)) + (line.empty() ? "" : tag("pre", escape(line)));
                }
            }
            if (!steps.empty()) {
                html +=
                    tag("dt", say(alternative ? Message("summary.or") : Message("summary.fix")));
                html += tag("dd", steps);
            }
        }
        return html;
    }

    std::string tree(const Consumer& consumer) const {
        std::string lines;
        for (const auto& line : load_tree(consumer, snapshot_->paths(), style_.verbose)) {
            lines += line.branches;
            lines +=
                line.is_gap ? tag("span", say(line.text), classes("gap", "error")) : say(line.text);
            lines += '\n';
        }
        return tag("h3", escape(consumer.title + " " + consumer.version)) + tag("pre", lines);
    }

    const Snapshot* snapshot_;
    const Findings* findings_;
    TextStyle style_;
};

} // namespace

std::string render_html(const Snapshot& snapshot, const Findings& findings,
                        std::string_view made_by, const TextStyle& style) {
    const HtmlPage page(snapshot, findings, style);
    const Message title = Message("report.title").with("program", made_by);
    const std::string head = R"(
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
)" + tag("title", page.say(title)) +
                             tag("style", std::string(embedded_file("templates/report.css")));
    return "<!DOCTYPE html>\n" +
           tag("html", tag("head", head) + '\n' + tag("body", page.body(title)),
               style.language == Language::Chinese ? "lang=\"zh-CN\"" : "lang=\"en\"") +
           '\n';
}

} // namespace cudoctor
