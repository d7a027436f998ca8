#include <algorithm>

#include <fmt/format.h>

#include "base/encoding.hpp"
#include "render/repair.hpp"
#include "render/shell/command_line.hpp"

namespace cudoctor {
namespace {

std::string toolkit_lines(const ToolkitChoice& choice, const TextStyle& style) {
    std::string text = fmt::format("{} CUDA {:<5} {}\n", choice.active ? '*' : ' ',
                                   choice.toolkit.version.text(), printable(choice.toolkit.folder));
    const std::string indent(13, ' ');
    for (const auto& cudnn : choice.cudnn) {
        text += render_line(Message("use.cudnn")
                                .with("version", cudnn.version.known() ? cudnn.version : cudnn.abi)
                                .with("path", cudnn.path),
                            style, indent);
    }
    return choice.cudnn.empty() ? text + render_line(Message("use.no-cudnn"), style, indent) : text;
}

std::string change_line(const RecordedChange& change, const TextStyle& style) {
    constexpr std::size_t state_width = 12;
    std::string state = Message::of("change-state", change.state).in(style.language);
    state.append(state_width - std::min(state_width, display_width(state)), ' ');
    return fmt::format("{:>3}  {}  {}{:>5} MB  cudoctor {}\n", change.id, printable(change.time),
                       state, change.backup_megabytes(), printable(change.command_text()));
}

} // namespace

std::string render_proposal(const System& system, const Findings& reasons, const Fix& steps,
                            const TextStyle& style) {
    std::string text =
        render_findings(system, reasons, style) + "\n" + render_line(Message("repair.plan"), style);
    for (const auto& step : steps) {
        const bool is_marked = step.optional && !std::holds_alternative<Hint>(step.action);
        text += render_line(is_marked ? Message("repair.optional-step").with("step", step.text)
                                      : step.text,
                            style, "  - ");
        if (const std::string line = shell_line(step.action, system.shell, system.os);
            !line.empty()) {
            text += "      " + printable(line) + "\n";
        }
    }
    return text;
}

std::string render_repair_text(const System& system, const RepairReport& report,
                               const TextStyle& style) {
    std::string lists;
    for (const auto& choice : report.toolkits.value_or(std::vector<ToolkitChoice>())) {
        lists += toolkit_lines(choice, style);
    }
    for (const auto& change : report.changes.value_or(std::vector<RecordedChange>())) {
        lists += change_line(change, style);
    }
    for (const auto& [path, version] : report.loaded) {
        const std::string name = Paths(system.os).name(path);
        lists += render_line(
            version.empty()
                ? Message("install.loads").with("name", name)
                : Message("install.loads-as").with("name", name).with("version", version),
            style);
    }
    std::string notes =
        report.change.empty()
            ? ""
            : render_line(Message("repair.changed").with("id", report.change), style);
    for (const auto& note : report.notes) {
        notes += render_line(note, style);
    }
    return (lists.empty() ? "" : "\n" + lists) + render_findings(system, report.findings, style) +
           (notes.empty() ? "" : "\n" + notes);
}

} // namespace cudoctor
