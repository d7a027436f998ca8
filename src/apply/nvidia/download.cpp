#include "apply/nvidia/download.hpp"

#include <algorithm>

#include "apply/transaction/files.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "collect/state.hpp"
#include "model/describe.hpp"
#include "os/process.hpp"
#include "os/sha256.hpp"

namespace cudoctor {
namespace {

/// A download fails after this many consecutive attempts without progress.
constexpr int attempt_limit = 4;
constexpr std::uint32_t no_local_file = 37; ///< This is an exit status of curl.
constexpr std::size_t text_limit = std::size_t{8} << 20U;

struct Transfer {
    std::uint32_t status = 0; ///< This is curl's exit status.
    std::int64_t http_status = 0;
    std::string body;
    std::string complaint;

    bool is_refused() const {
        return (http_status >= 400 && http_status < 500 && http_status != 408 &&
                http_status != 429) ||
               http_status == 501;
    }
    bool cannot_resume() const { return status == 33 || status == 36 || http_status == 416; }
};

std::string find_curl(const Host& host) {
    std::string path = host.find_on_path(host.is_windows() ? "curl.exe" : "curl");
    if (path.empty() && host.is_windows()) {
        path = host.paths().join(host.system32(), "curl.exe");
    }
    if (!host.is_file(path)) {
        throw Failure(Message("install.no-curl"));
    }
    return path;
}

/// Runs curl. Its progress meter is not parsed, and only triggers `on_progress`.
Transfer run_curl(const RepairContext& context, const std::string& url, const Strings& options,
                  const std::function<void()>& on_progress) {
    constexpr std::size_t status_size = 3;
    const std::string seconds = std::to_string(context.download.stall_limit.count());
    Command command{{find_curl(*context.host), "--fail", "--location", "--globoff",
                     "--progress-bar", "--proto-redir", "=http,https", "--connect-timeout", seconds,
                     "--speed-limit", "1", "--speed-time", seconds, "--write-out", "%{http_code}",
                     "--url", url},
                    {},
                    context.host->facts().environment};
    append(command.arguments, options);
    Transfer result;
    const CommandResult ended = run_in_foreground(
        command,
        [&](Stream stream, std::string_view bytes) {
            std::string& text = stream == Stream::Output ? result.body : result.complaint;
            text += bytes;
            text.erase(0, text.size() - std::min(text.size(), text_limit));
            on_progress();
        },
        context.is_cancelled);
    stop_if_cancelled(context);
    if (ended.ending != CommandResult::Ending::Exited) {
        throw Failure(ended.ending == CommandResult::Ending::NotStarted
                          ? Message("log.not-started").with("path", command.arguments.front())
                          : Message("install.interrupted"));
    }
    const std::size_t body_size = result.body.size() - std::min(result.body.size(), status_size);
    result.status = ended.status;
    result.http_status = parse_integer(result.body.substr(body_size)).value_or(0);
    result.body.resize(body_size);
    result.complaint =
        "curl: " + std::string(trim(before(after(result.complaint, "curl: "), "\n")));
    return result;
}

/// Windows' TLS library fails if it cannot reach the server that lists revoked certificates. The
/// second try goes on without that list, as browsers do, and checks the certificate as before.
Transfer transfer(const RepairContext& context, const std::string& url, Strings options,
                  const std::function<void()>& on_progress) {
    Transfer first = run_curl(context, url, options, on_progress);
    if (!has_text(first.complaint, "0x80092012") && !has_text(first.complaint, "0x80092013")) {
        return first;
    }
    options.emplace_back("--ssl-revoke-best-effort");
    Transfer second = run_curl(context, url, options, on_progress);
    constexpr std::uint32_t unknown_option = 2; // curl has the option from 7.70.
    return second.status == unknown_option ? first : second;
}

Refusal failed(const std::string& url, Message why) {
    return Refusal({{.code = Code::DownloadFailed,
                     .subject = url,
                     .message = Message("install.download-failed").with("url", url),
                     .evidence = {found(std::move(why))},
                     .fix = {{Message("install.try-again")}}}});
}

void pause_before_retry(const RepairContext& context, const std::string& reason, int failures) {
    context.tell(Message("install.retrying").with("reason", reason));
    pause_for(std::chrono::milliseconds(250) * failures * failures);
}

/// Makes a short request, and repeats it until the server answers or refuses.
Transfer ask(const RepairContext& context, const std::string& url, Strings options) {
    const auto& deadline = context.download.deadline;
    if (deadline) {
        const auto left =
            std::chrono::ceil<std::chrono::seconds>(*deadline - std::chrono::steady_clock::now());
        if (left.count() <= 0) {
            throw Failure(Message("install.interrupted"));
        }
        append(options, {"--max-time", std::to_string(left.count())});
    }
    for (int failures = 1;; ++failures) {
        Transfer done = transfer(context, url, options, [] {});
        if (done.status == 0 || done.is_refused() || done.status == no_local_file) {
            return done;
        }
        if (deadline || failures == attempt_limit) {
            throw failed(url, Message::verbatim(done.complaint));
        }
        pause_before_retry(context, done.complaint, failures);
    }
}

void complete(const RepairContext& context, const RemoteFile& remote, const std::string& path) {
    const auto size = [&] { return context.editor->look(path).size; };
    std::uint64_t most = size();
    for (int failures = 0; remote.size == 0 || size() < remote.size;) {
        const Transfer done = transfer(
            context, remote.url,
            {"--continue-at", "-", "--max-filesize", std::to_string(remote.size), "--output", path},
            [&] {
                if (context.progress && remote.size > 0) {
                    context.progress(context.paths().name(path), std::min(size(), remote.size),
                                     remote.size);
                }
            });
        if (done.status == 0) {
            return;
        }
        failures = size() > most ? 0 : failures + 1;
        most = std::max(most, size());
        if (done.cannot_resume()) {
            remove_if_present(context, path);
        }
        if ((done.is_refused() && !done.cannot_resume()) || failures == attempt_limit) {
            throw failed(remote.url, Message::verbatim(done.complaint));
        }
        pause_before_retry(context, done.complaint, failures);
    }
}

} // namespace

std::optional<std::string> download_text(const RepairContext& context, const std::string& url) {
    Transfer done = ask(context, url, {"--max-filesize", std::to_string(text_limit)});
    return done.status == 0 ? std::optional(std::move(done.body)) : std::nullopt;
}

std::optional<std::uint64_t> download_size_of(const RepairContext& context,
                                              const std::string& url) {
    constexpr std::int64_t not_found = 404;
    const Transfer done = ask(context, url, {"--head"});
    if (done.http_status == not_found || done.status == no_local_file) {
        return std::nullopt;
    }
    std::int64_t size = 0; // After a redirection, the last answer counts.
    for (const auto& line : split_lines(done.status == 0 ? lower(done.body) : "")) {
        const auto [name, value] = split_pair(line, ':');
        size = name.starts_with("http/") ? 0 : size;
        size = name == "content-length" ? parse_integer(trim(value)).value_or(0) : size;
    }
    return static_cast<std::uint64_t>(std::max<std::int64_t>(size, 0));
}

std::string download_file(const RepairContext& context, const RemoteFile& remote) {
    constexpr std::size_t key_size = 16;
    const Paths paths = context.paths();
    std::string key = remote.sha256;
    if (key.empty()) {
        Sha256 hash;
        hash.add(remote.url + " " + std::to_string(remote.size));
        key = to_hex(hash.finish());
    }
    const std::string folder =
        paths.join(state_folder(*context.host), "downloads/" + key.substr(0, key_size));
    const std::string path = paths.join(folder, remote.url.substr(remote.url.rfind('/') + 1));
    make_folders(context, folder);
    require_space(context, folder,
                  remote.size - std::min(remote.size, context.editor->look(path).size));
    for (int attempt = 1;; ++attempt) {
        complete(context, remote, path);
        const std::string digest = remote.sha256.empty() ? "" : sha256_of(context, path);
        if (digest == remote.sha256) {
            return path;
        }
        context.editor->remove(path);
        const Message wrong =
            Message("install.wrong-hash").with("found", digest).with("wanted", remote.sha256);
        if (attempt == 2) {
            throw failed(remote.url, wrong);
        }
        context.tell(wrong);
    }
}

} // namespace cudoctor
