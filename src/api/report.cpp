#include "api/report.hpp"

#include <algorithm>

#include "api/environments.hpp"
#include "base/lists.hpp"
#include "os/editor.hpp"
#include "render/environments.hpp"
#include "render/json/json.hpp"
#include "render/redaction.hpp"
#include "render/report_pages.hpp"
#include "rules/rules.hpp"

namespace cudoctor::api {
namespace {

Identity identity_of(const Host& host) {
    Identity identity{.hosts = {host.kernel_text("/proc/sys/kernel/hostname")}};
    for (const char* name : {"USER", "USERNAME", "LOGNAME", "SUDO_USER"}) {
        identity.users.push_back(host.variable_text(name));
    }
    for (const char* name : {"HOSTNAME", "COMPUTERNAME", "USERDOMAIN", "USERDNSDOMAIN"}) {
        identity.hosts.push_back(host.variable_text(name));
    }
    for (const auto& line : split_lines(host.read_text("/etc/resolv.conf").value_or(""))) {
        if (Strings words = split_words(line);
            !words.empty() && (words.front() == "search" || words.front() == "domain")) {
            identity.hosts.insert(identity.hosts.end(), words.begin() + 1, words.end());
        }
    }
    return identity;
}

/// An empty file, as from mktemp, may be replaced. A folder fails later with the system's error.
bool may_replace(const Host& host, const std::string& path) {
    const DiskEntry entry = make_native_editor()->look(path);
    if (!entry.exists() || entry.kind == DiskEntry::Kind::Folder) {
        return true;
    }
    const auto text = host.read_text(path);
    return text && (text->empty() || is_saved_report(*text));
}

Diagnosis diagnose_for_sharing(const Host& host, const Snapshot& snapshot, bool unredacted) {
    Snapshot shared = unredacted ? snapshot : redacted_here(host, snapshot);
    Findings findings = diagnose_target(shared);
    return {std::move(shared), std::move(findings)};
}

/// The names come from the redacted snapshot, because a folder's name may be private.
Result<std::vector<CheckedEnvironment>> survey_for_sharing(const Session& session,
                                                           const ReportRequest& request) {
    auto survey = check_all(session, request.target, request.all.value_or(Strings()));
    if (!survey) {
        return survey.error();
    }
    std::vector<Message> gaps = gaps_of_search(survey->silent, survey->unfinished);
    if (survey->environments.empty()) {
        gaps.push_back(Message("all.saves-default"));
    }
    if (session.tell) {
        std::ranges::for_each(gaps, session.tell);
    }
    Strings names;
    for (auto& [found, snapshot, findings] : survey->environments) {
        if (request.unredacted) {
            continue;
        }
        found = {.name = std::string(name_of(found.manager)), .manager = found.manager};
        if (!snapshot) {
            snapshot = Message("report.unreadable");
            continue;
        }
        Diagnosis shared = diagnose_for_sharing(*session.host, *snapshot, false);
        found.prefix = shared.snapshot.python ? shared.snapshot.python->prefix : "";
        const std::string name = base_name(found.prefix);
        found.name = contains(names, name) ? name + "-" + std::to_string(names.size() + 1) : name;
        names.push_back(found.name);
        snapshot = std::move(shared.snapshot);
        findings = std::move(shared.findings);
    }
    return std::move(survey->environments);
}

std::string render_report(const std::string& kind, const Diagnosis& machine,
                          const std::vector<CheckedEnvironment>& environments,
                          std::optional<bool> is_redacted, const TextStyle& style) {
    const auto& [snapshot, findings] = machine;
    if (kind == "json") {
        return environments.empty()
                   ? render_report_json(snapshot, findings, name_and_version(), is_redacted,
                                        style.language)
                   : render_survey_report(snapshot, environments, name_and_version(), is_redacted,
                                          style.language);
    }
    std::vector<ReportPart> parts;
    for (const auto& one : environments) {
        if (one.snapshot) {
            parts.push_back({&*one.snapshot, &one.findings});
        }
    }
    if (parts.empty()) {
        parts.push_back({&snapshot, &findings});
    }
    return (kind == "md" ? render_markdown : render_html)(parts, name_and_version(), style);
}

} // namespace

Snapshot redacted_here(const Host& host, const Snapshot& snapshot) {
    return redact(snapshot, diagnose_target(snapshot), identity_of(host));
}

std::string shareable_page(const Session& session, const Snapshot& snapshot, Language language) {
    return render_report("html", diagnose_for_sharing(*session.host, snapshot, false), {}, true,
                         {language});
}

Result<Diagnosis> save_report(const Session& session, const ReportRequest& request) {
    const Host& host = *session.host;
    const std::string kind = lower(split(request.output, '.').back());
    if (!has_text(request.output, ".") || !contains(Strings{"json", "md", "html", "htm"}, kind)) {
        return Message("report.no-output");
    }
    const std::string path = host.absolute(request.output);
    const std::string file = host.real_path(path); // Saving must not replace a link.
    Message occupied = Message("report.not-ours").with("path", path);
    if (!may_replace(host, file)) {
        return occupied;
    }
    const auto source = open_target(session, request.target);
    if (!source) {
        return source.error();
    }
    const auto environments =
        request.all ? survey_for_sharing(session, request) : std::vector<CheckedEnvironment>();
    if (!environments) {
        return environments.error();
    }
    Diagnosis diagnosis = diagnose_for_sharing(host, source->snapshot, request.unredacted);
    const std::string content = render_report(
        kind, diagnosis, *environments, request.unredacted ? source->is_redacted : true,
        {.language = request.language, .verbose = request.verbose});
    constexpr std::size_t readable_limit = std::size_t{16} << 20U;
    if (kind == "json" && content.size() > readable_limit) {
        return Message("all.report-too-large");
    }
    if (!may_replace(host, file)) { // Check again, because --deep can take minutes.
        return occupied;
    }
    if (const auto saved = replace_file(file, content); !saved) {
        return Message("report.not-saved").with("path", path).with("reason", saved.error());
    }
    if (!environments->empty()) {
        diagnosis.findings = findings_of(*environments);
    }
    return diagnosis;
}

} // namespace cudoctor::api
