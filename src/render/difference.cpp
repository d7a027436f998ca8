#include "render/difference.hpp"

#include "base/lists.hpp"
#include "render/json/document.hpp"

namespace cudoctor {
namespace {

using Kind = ChangedFact::Kind;

/// A search path is long, so only the entries that came and went are shown.
std::optional<Message> describe_list(const ChangedFact& change, const Paths& paths) {
    const Strings before = paths.split_list(change.before);
    const Strings after = paths.split_list(change.after);
    if (change.kind != Kind::Variable || !change.subject.ends_with("PATH") || before.empty() ||
        after.empty() || before.size() + after.size() < 3) {
        return std::nullopt;
    }
    Strings marked;
    for (const auto& entry : after) {
        append(marked, contains(before, entry) ? Strings() : Strings{"+ " + entry});
    }
    for (const auto& entry : before) {
        append(marked, contains(after, entry) ? Strings() : Strings{"- " + entry});
    }
    return marked.empty()
               ? Message("diff.reordered").with("name", change.subject)
               : Message("diff.entries").with("name", change.subject).with("entries", marked);
}

std::string line_of(const ChangedFact& change, const System& system, const TextStyle& style) {
    const auto or_none = [](const std::string& text) {
        return text.empty() ? Message("summary.none") : Message::verbatim(text);
    };
    const std::string name =
        change.subject + (change.consumer.empty() ? "" : " (" + change.consumer + ")");
    return render_line(describe_list(change, Paths(system.os))
                           .value_or(Message("diff.change")
                                         .with("name", name)
                                         .with("before", or_none(change.before))
                                         .with("after", or_none(change.after))),
                       style, "  ");
}

} // namespace

std::string render_difference_text(const SnapshotDifference& difference, const TextStyle& style) {
    const auto& [system, changes, appeared, resolved] = difference;
    std::string text;
    for (const auto& finding : appeared) {
        std::string causes;
        for (const auto& change : changes) {
            causes += contains(change.causes, finding.id()) ? line_of(change, system, style) : "";
        }
        text +=
            render_line(causes.empty() ? Message("diff.no-cause") : Message("diff.cause"), style) +
            causes + render_findings(system, {finding}, style).substr(1) + "\n";
    }
    std::string others;
    for (const auto& change : changes) {
        others += change.causes.empty() ? line_of(change, system, style) : "";
    }
    if (!others.empty()) {
        text +=
            render_line(appeared.empty() ? Message("diff.changes") : Message("diff.other-changes"),
                        style) +
            others + "\n";
    }
    for (const auto& finding : resolved) {
        text += render_line(Message("diff.resolved")
                                .with("code", name_of(finding.code))
                                .with("message", finding.message),
                            style);
    }
    const Message all_clear =
        changes.empty() && resolved.empty() ? Message("diff.same") : Message("diff.nothing-new");
    return text + render_line(appeared.empty()
                                  ? all_clear
                                  : Message("diff.new").with("count", std::ssize(appeared)),
                              style);
}

std::string render_difference_json(const SnapshotDifference& difference, Language language) {
    Json json = document(difference.system, difference.appeared, language);
    json["changes"] = Json::array();
    for (const auto& change : difference.changes) {
        json["changes"].push_back({{"kind", name_of(change.kind)},
                                   {"subject", change.subject},
                                   {"before", or_null(change.before)},
                                   {"after", or_null(change.after)},
                                   {"framework", or_null(change.consumer)},
                                   {"causes", change.causes}});
    }
    json["resolved"] = document(difference.system, difference.resolved, language)["findings"];
    return dump(json);
}

} // namespace cudoctor
