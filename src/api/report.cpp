#include "api/report.hpp"

#include "base/lists.hpp"
#include "os/editor.hpp"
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

} // namespace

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
    auto snapshot = look_at(session, request.target);
    if (!snapshot) {
        return snapshot.error();
    }
    if (!request.unredacted) {
        *snapshot = redact(*snapshot, diagnose_target(*snapshot), identity_of(host));
    }
    Findings findings = diagnose_target(*snapshot);
    const TextStyle style{.language = request.language, .verbose = request.verbose};
    const auto render_page = kind == "md" ? render_markdown : render_html;
    const std::string content =
        kind == "json"
            ? render_report_json(*snapshot, findings, name_and_version(), request.language)
            : render_page(*snapshot, findings, name_and_version(), style);
    if (!may_replace(host, file)) { // Check again, because --deep can take minutes.
        return occupied;
    }
    if (const auto saved = replace_file(file, content); !saved) {
        return Message("report.not-saved").with("path", path).with("reason", saved.error());
    }
    return Diagnosis{std::move(*snapshot), std::move(findings)};
}

} // namespace cudoctor::api
