#include "render/environments.hpp"

#include <algorithm>

#include "base/abridge.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "render/shell/command_line.hpp"

namespace cudoctor {
namespace {

Strings row_of(const CheckedEnvironment& one, Language language) {
    const bool has_python = one.snapshot && one.snapshot->python;
    const Strings frameworks = one.snapshot ? framework_titles(*one.snapshot) : Strings();
    const std::string version = has_python ? one.snapshot->python->version.text() : "";
    return {Message::of("health", one.health()).in(language),       one.found.name,
            Message::of("manager", one.found.manager).in(language), version.empty() ? "-" : version,
            frameworks.empty() ? "-" : join(frameworks, ", "),      one.found.prefix};
}

std::string details_of(const CheckedEnvironment& one, const TextStyle& style) {
    const std::string lead = printable(one.found.name) + ": ";
    if (!one.snapshot) {
        return "\n" + render_line(one.snapshot.error(), style, lead);
    }
    const Snapshot& snapshot = *one.snapshot;
    // Another machine's faults are not for `fix`, which repairs this one.
    const std::string target = snapshot.is_what_if ? "" : one.found.target;
    if (style.verbose && one.health() != Health::NoFramework) {
        return "\n== " + printable(one.found.name) + "\n" +
               render_check(snapshot, one.findings, style,
                            target.empty() ? std::nullopt : std::optional(target));
    }
    if (one.health() != Health::Broken && one.health() != Health::Doubtful) {
        return {};
    }
    const Finding& first = one.findings.front();
    const Action command = Manual{{"cudoctor", can_be_fixed(first) ? "fix" : "check", target}};
    const std::string line = shell_line(command, snapshot.system.shell, snapshot.system.os);
    return "\n" + render_line(first.message, style, lead) +
           (target.empty() ? "" : "    " + printable(line) + "\n");
}

} // namespace

Strings framework_titles(const Snapshot& snapshot) {
    Strings titles;
    for (const auto& consumer : snapshot.consumers) {
        titles.emplace_back(trim(consumer.title + " " + consumer.version));
    }
    return titles;
}

std::vector<Message> gaps_of_search(const Strings& silent, const Strings& unfinished) {
    constexpr std::size_t shown_limit = 5;
    std::vector<Message> gaps;
    if (!silent.empty()) {
        gaps.push_back(Message("all.silent").with("folders", abridge(silent, shown_limit)));
    }
    if (!unfinished.empty()) {
        gaps.push_back(Message("all.unfinished").with("folders", abridge(unfinished, shown_limit)));
    }
    return gaps;
}

std::string render_survey_text(const Survey& survey, const TextStyle& style) {
    const Language language = style.language;
    const auto& all = survey.environments;
    std::vector<Strings> table{{Message("all.verdict").in(language),
                                Message("all.name").in(language), Message("all.kind").in(language),
                                "Python", Message("all.frameworks").in(language),
                                Message("all.folder").in(language)}};
    std::string details;
    for (const auto& one : all) {
        table.push_back(row_of(one, language));
        details += details_of(one, style);
    }
    std::string text = render_line(Message("all.none"), style);
    if (!all.empty()) {
        text = render_line(Message("all.counts")
                               .with("total", std::ssize(all))
                               .with("broken", std::ranges::count(all, Health::Broken,
                                                                  &CheckedEnvironment::health)),
                           style) +
               "\n" + align(table) + details;
    }
    std::vector<Message> notes = gaps_of_search(survey.silent, survey.unfinished);
    if (!details.empty() && !style.verbose &&
        (all.front().found.target.empty() ||
         (all.front().snapshot && all.front().snapshot->is_what_if))) {
        notes.push_back(Message("all.more-with-v"));
    }
    text += notes.empty() ? "" : "\n";
    for (const auto& note : notes) {
        text += render_line(note, style);
    }
    return text;
}

} // namespace cudoctor
