#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "cli/commands.hpp"
#include "cli/target.hpp"
#include "os/console.hpp"
#include "os/editor.hpp"
#include "render/json/json.hpp"
#include "render/redaction.hpp"
#include "render/report_pages.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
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

/// An empty file, such as mktemp makes, has nothing to lose. A folder fails later, with the
/// system's own reason.
bool may_replace(const Host& host, const std::string& path) {
    const DiskEntry entry = make_native_editor()->look(path);
    if (!entry.exists() || entry.kind == DiskEntry::Kind::Folder) {
        return true;
    }
    const auto text = host.read_text(path);
    return text && (text->empty() || is_saved_report(*text));
}

} // namespace

ExitStatus run_report(const Host& host, const Options& options) {
    const std::string kind = lower(split(options.output, '.').back());
    if (!has_text(options.output, ".") || !contains(Strings{"json", "md", "html", "htm"}, kind)) {
        return refuse(Message("report.no-output"), options);
    }
    const std::string path = host.absolute(options.output);
    const std::string file = host.real_path(path); // A link to a report stays a link.
    const Message occupied = Message("report.not-ours").with("path", path);
    if (!may_replace(host, file)) {
        return refuse(occupied, options);
    }
    auto snapshot = look_at_target(host, options);
    if (!snapshot) {
        return refuse(snapshot.error(), options);
    }
    if (!options.unredacted) {
        *snapshot = redact(*snapshot, diagnose_target(*snapshot), identity_of(host));
    }
    const Findings findings = diagnose_target(*snapshot);
    const TextStyle style{.language = options.language, .verbose = options.verbose};
    const auto render_page = kind == "md" ? render_markdown : render_html;
    const std::string content =
        kind == "json"
            ? render_report_json(*snapshot, findings, name_and_version(), options.language)
            : render_page(*snapshot, findings, name_and_version(), style);
    if (!may_replace(host, file)) { // With --deep, minutes have passed.
        return refuse(occupied, options);
    }
    if (const auto reason = replace_file(file, content)) {
        return refuse(Message("report.not-saved").with("path", path).with("reason", *reason),
                      options);
    }
    const Message saved = options.unredacted ? Message("report.saved-whole").with("path", path)
                                             : Message("report.saved").with("path", path);
    write_text(Stream::Output,
               options.json
                   ? render_saved_json(snapshot->system, findings, path, options.language)
                   : render_line(saved, {.language = options.language, .width = terminal_width()}));
    return status_of(findings);
}

} // namespace cudoctor
