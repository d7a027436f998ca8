#include "render/text/fleet.hpp"

#include <algorithm>
#include <set>

#include "base/lists.hpp"
#include "render/text/text.hpp"

namespace cudoctor {
namespace {

struct Column {
    Severity severity = Severity::Note; ///< The worst severity on any machine.
    Code code = Code::LibraryMissing;
    std::string library;
    std::int64_t machines = 0;
};

/// Returns the subject if it is a library name. Other subjects vary among machines with one fault.
std::string library_of(const Finding& finding) {
    const bool is_name = finding.subject.find_first_of("/\\") == std::string::npos;
    return is_name && !LibraryName::parse(finding.subject).stem.empty() ? finding.subject : "";
}

const Finding* find_in(const Findings& findings, const Column& column) {
    return find_first(findings, [&](const Finding& finding) {
        return finding.code == column.code && library_of(finding) == column.library;
    });
}

std::vector<Column> columns_of(const std::vector<ReportedMachine>& machines) {
    std::vector<Column> columns;
    for (const auto& machine : machines) {
        for (const auto& finding : machine.findings) {
            Column* column = find_first(columns, [&](const Column& c) {
                return c.code == finding.code && c.library == library_of(finding);
            });
            if (column == nullptr) {
                column = &columns.emplace_back(
                    Column{.code = finding.code, .library = library_of(finding)});
            }
            column->severity = std::min(column->severity, finding.severity);
            column->machines += find_in(machine.findings, *column) == &finding ? 1 : 0;
        }
    }
    std::ranges::stable_sort(columns, {},
                             [](const Column& c) { return std::pair(c.severity, c.code); });
    return columns;
}

Strings row_of(const ReportedMachine& machine, const std::vector<Column>& columns,
               Language language) {
    Strings row = machine_cells(machine, language);
    if (!machine.snapshot) {
        return row;
    }
    for (const auto& column : columns) {
        const Finding* const finding = find_in(machine.findings, column);
        row.push_back(finding != nullptr ? Message::of("severity", finding->severity).in(language)
                                         : "-");
    }
    return row;
}

std::vector<Message> closing_lines(const std::vector<ReportedMachine>& machines) {
    Strings unread;
    Strings unchecked;
    bool any_finding = false;
    for (const auto& machine : machines) {
        any_finding = any_finding || !machine.findings.empty();
        if (!machine.snapshot) {
            unread.push_back(machine.name);
        } else if (std::ranges::any_of(machine.findings, [](const Finding& finding) {
                       return finding.code == Code::NothingChecked &&
                              finding.severity != Severity::Note;
                   })) {
            unchecked.push_back(machine.name);
        }
    }
    std::vector<Message> lines;
    if (!unread.empty()) {
        lines.push_back(Message("report.some-unread").with("machines", unread));
    }
    if (!unchecked.empty()) {
        lines.push_back(Message("report.some-unchecked").with("machines", unchecked));
    }
    if (any_finding || lines.empty()) {
        lines.push_back(any_finding ? Message("report.see-one") : Message("summary.healthy"));
    }
    return lines;
}

/// Shows each finding under the machines that have it, as the first of them has it.
std::string render_each_once(const std::vector<ReportedMachine>& machines, const TextStyle& style) {
    std::string text;
    std::set<std::string> shown;
    for (const auto& machine : machines) {
        for (const auto& finding : machine.findings) {
            if (!shown.insert(finding.id()).second) {
                continue;
            }
            Strings names;
            for (const auto& other : machines) {
                append(names, std::ranges::count(other.findings, finding.id(), &Finding::id) > 0
                                  ? Strings{other.name}
                                  : Strings());
            }
            text += "\n" +
                    render_line(Message("what-if.on-machines").with("machines", names), style) +
                    render_findings(machine.snapshot->system, {finding}, style).substr(1);
        }
    }
    return text;
}

} // namespace

Strings machine_headings(Language language) {
    return {Message("report.machine").in(language), Message("summary.gpu").in(language),
            Message("summary.driver").in(language)};
}

Strings machine_cells(const ReportedMachine& machine, Language language) {
    if (!machine.snapshot) {
        return {machine.name, Message("report.unreadable").in(language)};
    }
    const Snapshot& snapshot = *machine.snapshot;
    return {machine.name, snapshot.gpus.empty() ? "-" : snapshot.gpus.front().name,
            snapshot.driver.version.known() ? snapshot.driver.version.text() : "-"};
}

std::string render_fleet(const std::vector<ReportedMachine>& machines, const TextStyle& style,
                         bool with_findings) {
    const Language language = style.language;
    const std::vector<Column> columns = columns_of(machines);
    std::vector<Strings> table{machine_headings(language)};
    std::vector<Strings> key;
    for (const auto& column : columns) {
        const std::string number = std::to_string(key.size() + 1);
        table.front().push_back(number);
        key.push_back({number, join({std::string(name_of(column.code)), column.library}, " "),
                       Message("report.share")
                           .with("count", column.machines)
                           .with("total", std::ssize(machines))
                           .in(language)});
    }
    for (const auto& machine : machines) {
        table.push_back(row_of(machine, columns, language));
    }
    std::string text = align(table) + "\n" + align(key);
    for (const auto& line : closing_lines(machines)) {
        text += with_findings && line == Message("report.see-one")
                    ? render_each_once(machines, style)
                    : render_line(line, {language});
    }
    return text;
}

} // namespace cudoctor
