#include "base/credentials.hpp"

#include <algorithm>
#include <array>

#include <re2/re2.h>

#include "base/lists.hpp"
#include "base/text.hpp"

namespace cudoctor {
namespace {

constexpr const char* substitute = "REDACTED";

/// Output need not be UTF-8, so the patterns match bytes.
class BytePattern : public RE2 {
public:
    explicit BytePattern(const std::string& pattern) : RE2(pattern, RE2::Latin1) {}
};

/// Returns a pattern for one character of a value that ends at any of `stops`. A backslash matches
/// together with the next character, so that no JSON escape is cut in two.
std::string value_character(const std::string& stops) {
    return R"((?:[^"\\\x00-\x1f)" + stops + R"(]|\\[^"nr\x00-\x1f]))";
}

std::string secret_name() {
    return R"((?:[\w.-]*(?:password|passwd|passphrase|secret|token|credentials?|apikey))"
           R"(|[\w.-]*[_-](?:pass|pwd|pw|auth|key|pat|creds?)|pass|auth)(?:[_-]\d+)?)";
}

bool looks_random(const std::string& segment) {
    constexpr std::size_t shortest_token = 16;
    static const BytePattern marked(
        R"((?i)(?:tk|tok|token|key|secret)[-_=].+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})");
    const auto is_mixed = [](const std::string& run) {
        const auto capitals =
            std::ranges::count_if(run, [](char c) { return c >= 'A' && c <= 'Z'; });
        return run.size() >= shortest_token && std::ranges::all_of(run, is_alphanumeric) &&
               (std::ranges::any_of(run, is_digit) || capitals > 4);
    };
    return RE2::FullMatch(segment, marked) ||
           (!has_text(segment, ".") && std::ranges::any_of(split_words(segment, "-_="), is_mixed));
}

/// `location` is a URL's host and path.
std::string hide_path_tokens(std::string_view location) {
    // conda puts its token after "/t/", and these two hosts put theirs first.
    constexpr std::array markers{"t",    "token",  "tokens",       "key",
                                 "auth", "secret", "pypi.fury.io", "dl.cloudsmith.io"};
    Strings segments = split(location, '/');
    for (std::size_t i = segments.size() - 1; i > 0; --i) {
        // PyPI and its mirrors keep a file under packages/xx/yy/ and the rest of its hash.
        const bool is_hash = i > 3 && segments[i - 3] == "packages" && segments[i - 1].size() == 2;
        const std::string word(trim(segments[i], ".,:;)'>"));
        if (!word.empty() && word != "public" &&
            (contains(markers, lower(segments[i - 1])) || (looks_random(word) && !is_hash))) {
            segments[i] = replace_all(segments[i], word, substitute);
        }
    }
    return join(segments, "/");
}

/// `address` is the part of a URL after "://".
std::string hide_in_address(std::string_view address) {
    // People type "/", "?" and "#" into a password unescaped. Digits identify a port.
    static const BytePattern plain_host(R"(^(?:\[[^\]]*\]|[^:/?#@]*)(?::\d*)?[/?#])");
    static const BytePattern user(R"(^(?:[^:/]*:.*@|[^/]*@))");
    std::string rest(address);
    const bool has_user = !RE2::PartialMatch(rest, plain_host) && RE2::Replace(&rest, user, "");
    std::string hidden = has_user ? std::string(substitute) + "@" : "";
    const std::string_view location = before(rest, "?");
    hidden += location.starts_with('/') ? std::string(location) : hide_path_tokens(location);
    if (has_text(rest, "?")) {
        const std::string_view query = after(rest, "?");
        const std::size_t end = query.find_last_not_of(".,:;)'>") + 1; // Keeps punctuation.
        hidden.append("?").append(end > 0 ? substitute : "").append(query.substr(end));
    }
    return hidden;
}

std::string hide_in_urls(std::string_view text) {
    static const BytePattern address("(" + value_character(" ") + "*)");
    std::string hidden;
    while (has_text(text, "://")) {
        hidden.append(before(text, "://")).append("://");
        text = after(text, "://");
        re2::StringPiece rest(text.data(), text.size());
        std::string found;
        RE2::Consume(&rest, address, &found);
        // URLs in a list, or in Chinese text, may have no space after them.
        const std::size_t host_end = found.find('/', found.rfind('@', found.find("://")) + 1);
        std::size_t end = found.size();
        for (const char* stop : {",http", ";http", "，", "。", "；", "：", "）", "、"}) {
            end = std::min(end, found.find(stop, host_end == std::string::npos ? 0 : host_end));
        }
        hidden += hide_in_address(std::string_view(found).substr(0, end));
        text.remove_prefix(end);
    }
    return hidden.append(text);
}

void hide_named_values(std::string& text) {
    // A name after a slash is a folder name, as in PATH=/opt/secret:/usr/bin.
    const std::string name = R"((?i)((?:^|[^\w./\\-]|\\n))" + secret_name();
    const std::string quote = R"(\\?["'])";
    const std::string word = value_character(" '") + "+";
    static const std::array patterns{
        BytePattern(R"((?i)((?:authorization|cookie)(?::[ \t]*|=|)" + quote + R"(\s*[:,]\s*b?)" +
                    quote + "))" + value_character("'") + "+"),
        BytePattern(R"((?i)(\bbearer +))" + value_character(" '") + "{8,}"),
        BytePattern(name + "(?:" + quote + R"()?(?: ?= ?|: ?)\\?"))" + value_character("") + "+"),
        BytePattern(name + R"('?(?: ?= ?|: ?)b?'))" + value_character("'") + "+"),
        BytePattern(name + "(?:=| = |: +))" + word),
        BytePattern(R"((?i)((?:^|[ "'])--)" + secret_name() + " +)" + value_character(" '-") +
                    value_character(" '") + "*"),
        BytePattern(R"(( (?:-u|--user|--proxy-user) +'?)[A-Za-z][\w.@-]+:)" + word)};
    for (const auto& pattern : patterns) {
        RE2::GlobalReplace(&text, pattern, std::string(R"(\1)") + substitute);
    }
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return has_text(text, part); });
}

} // namespace

// Each step first looks for a keyword: compiling its patterns takes longer than most commands.
std::string hide_credentials(std::string_view text) {
    std::string hidden = has_text(text, "://") ? hide_in_urls(text) : std::string(text);
    if (has_text(hidden, "@")) { // A proxy is often given without its scheme.
        static const BytePattern login(
            R"((^|[ ='"(])[\w.%+-]+:[^\s/\\"@]+@([\w-]+\.[\w-]|[\w-]+:\d+\b))");
        RE2::GlobalReplace(&hidden, login, std::string(R"(\1)") + substitute + R"(@\2)");
    }
    if (has_any(lower(hidden), {"pass", "secret", "token", "cred", "key", "pw", "auth",
                                "_pat=", "_pat\"", "cookie", "bearer", " -u ", "-user "})) {
        hide_named_values(hidden);
    }
    if (has_any(hidden,
                {"hf_", "gh", "glpat-", "pypi-", "nvapi-", "sk-", "AKIA", "eyJ", "_pat_"})) {
        static const BytePattern token(
            R"((^|[^\w\\-]|\\n)(?:(?:hf|gh[pousr])_[A-Za-z0-9]{30,}|AKIA[A-Z0-9]{16})"
            R"(|(?:github_pat_|glpat-|pypi-Ag|nvapi-|sk-[\w-]{12})[\w-]{20,}|eyJ[\w-]{8,}\.[\w.-]{16,}))");
        RE2::GlobalReplace(&hidden, token, std::string(R"(\1)") + substitute);
    }
    return hidden;
}

bool names_credential(std::string_view name) {
    return has_any(lower(name), {"pass", "secret", "token", "cred", "key", "pwd", "auth"});
}

} // namespace cudoctor
