#include "collect/python/activation/posix_words.hpp"

#include <re2/re2.h>

#include "collect/python/activation/posix_tokens.hpp"
#include "collect/python/activation/script_text.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t pattern_limit = 1024;

/// Returns null for a pattern that is unknown, has a character class, or is very long.
std::unique_ptr<RE2> compile(const std::string& before_it, const std::string& pattern,
                             const std::string& after_it, bool greedy = true) {
    if (!is_known(pattern) || has_text(pattern, "[") || pattern.size() > pattern_limit) {
        return nullptr;
    }
    std::string expression = replace_all(RE2::QuoteMeta(pattern), "\\?", ".");
    expression = replace_all(expression, "\\*", greedy ? ".*" : ".*?");
    RE2::Options options(RE2::Latin1);
    options.set_log_errors(false);
    return std::make_unique<RE2>("(?s)" + before_it + expression + after_it, options);
}

/// Expands `${name#pattern}` and its variants. `sign` is "#", "##", "%" or "%%".
std::string remove_part(std::string value, std::string_view sign, const std::string& pattern) {
    const bool longest = sign.size() == 2;
    const auto expression = sign.front() == '#'
                                ? compile("^()", pattern, "", longest)
                                : compile(longest ? "^(.*?)" : "^(.*)", pattern, "$");
    if (!expression) {
        return unknown_text;
    }
    RE2::Replace(&value, *expression, "\\1");
    return value;
}

std::string_view inside(std::string_view construct, std::size_t opening) {
    return construct.size() > opening ? construct.substr(opening, construct.size() - opening - 1)
                                      : "";
}

std::size_t parameter_length(std::string_view text) {
    const bool special = !text.empty() && has_text("0123456789@*#?$!", text.substr(0, 1));
    return special ? 1 : name_length(text);
}

} // namespace

Truth matches_pattern(const std::string& text, const std::string& pattern) {
    const auto expression = compile("", pattern, "");
    if (!expression) {
        return Truth::Maybe;
    }
    return either(truth_of(RE2::FullMatch(text, *expression)),
                  is_known(text) ? Truth::No : Truth::Maybe);
}

std::optional<std::string> WordExpander::parameter(std::string_view name) const {
    if (name == "0" || name == "BASH_SOURCE") {
        return name == "0" ? "bash" : state_->script();
    }
    if (name == "@" || name == "*" || name == "#") {
        return name == "#" ? std::to_string(arguments_->size()) : join(*arguments_, " ");
    }
    if (const auto number = parse_integer(name); number && *number > 0) {
        return *number <= std::ssize(*arguments_)
                   ? std::optional((*arguments_)[static_cast<std::size_t>(*number - 1)])
                   : std::nullopt;
    }
    return name_length(name) == 0 ? unknown_text : state_->value(std::string(name));
}

std::string WordExpander::expand_braces(std::string_view rest, bool quoted) {
    const std::string name(take_front(rest, parameter_length(rest)));
    rest.remove_prefix(rest.starts_with("[0]") ? 3 : 0);
    const auto value = parameter(name);
    std::string text = value.value_or("");
    if (rest.empty()) {
        return text;
    }
    if (name_length(name) > 0 && (rest.front() == '#' || rest.front() == '%')) {
        const std::size_t sign = rest.size() > 1 && rest[1] == rest[0] ? 2 : 1;
        return remove_part(text, rest.substr(0, sign), expand(rest.substr(sign), false));
    }
    const bool needs_text = rest.starts_with(':');
    rest.remove_prefix(needs_text ? 1 : 0);
    if (name_length(name) == 0 || rest.empty() || !has_text("-+=?", rest.substr(0, 1))) {
        return unknown_text;
    }
    const bool is_set = value && (!needs_text || !text.empty());
    if (rest.front() == '+') {
        const std::string other = is_set ? expand(rest.substr(1), quoted) : "";
        return text == unknown_text && is_known(other) ? unknown_text : other;
    }
    if (is_set) {
        return text;
    }
    std::string fallback = expand(rest.substr(1), quoted);
    state_->assign(name, fallback, truth_of(rest.front() == '='));
    return fallback;
}

std::string WordExpander::take_piece(std::string_view& word, bool quoted) {
    const char first = word.front();
    const bool plain = first == '(' || (quoted && first == '\'');
    std::size_t size = plain ? 1 : construct_length(word);
    size += first == '$' && size == 1 ? parameter_length(word.substr(1)) : 0;
    const std::string_view piece = take_front(word, size);
    if (size == 1) {
        return first == '(' && !quoted ? unknown_text : std::string(piece);
    }
    if (first == '\\') {
        const bool stays = quoted && !has_text("$`\"\\\n", piece.substr(1));
        return piece == "\\\n" ? "" : std::string(piece.substr(stays ? 0 : 1));
    }
    if (first == '\'' || first == '"') {
        return first == '"' ? expand(inside(piece, 1), true) : std::string(inside(piece, 1));
    }
    if (piece.starts_with("${")) {
        return expand_braces(inside(piece, 2), quoted);
    }
    if (first == '`' || piece.starts_with("$(")) {
        return output_of_(inside(piece, first == '`' ? 1 : 2));
    }
    return parameter(piece.substr(1)).value_or("");
}

std::string WordExpander::expand(std::string_view word, bool quoted) {
    constexpr int depth_limit = 16;
    if (depth_ == depth_limit || !state_->spend(word.size())) {
        return unknown_text;
    }
    ++depth_;
    std::string result;
    for (bool at_entry = !quoted; !word.empty();) {
        const bool is_home = at_entry && word.starts_with('~');
        at_entry = !quoted && word.starts_with(':');
        std::string piece = take_piece(word, quoted);
        if (is_home) { // "~name" is another user's home folder.
            piece = name_length(word) == 0 ? state_->text("HOME") : unknown_text;
        }
        if (piece.size() > 1 && !state_->spend(piece.size())) {
            result = unknown_text;
            break;
        }
        result += piece;
    }
    --depth_;
    return result;
}

Strings WordExpander::find_files(const std::string& pattern) {
    const Host& host = state_->host();
    Strings found{pattern.starts_with('/') ? "/" : state_->text("PWD")};
    for (const auto& part : split_words(pattern, "/")) {
        Strings next;
        for (const auto& folder : found) {
            for (const auto& name :
                 has_text(part, "*") ? host.list(folder).value_or({}) : Strings{part}) {
                if (!state_->spend(pattern.size())) {
                    return {unknown_text};
                }
                const std::string path = host.paths().join(folder, name);
                if (name.starts_with('.') == part.starts_with('.') &&
                    matches_pattern(name, part) == Truth::Yes &&
                    state_->exists(path, {}) == Truth::Yes) {
                    next.push_back(path);
                }
            }
        }
        found = std::move(next);
    }
    std::ranges::sort(found);
    return found.empty() ? Strings{pattern} : found;
}

Strings WordExpander::fields(std::string_view word) {
    if (word == "\"$@\"") {
        return *arguments_;
    }
    bool splits = false;
    bool has_wildcard = false;
    for (auto rest = word; !rest.empty(); rest.remove_prefix(construct_length(rest))) {
        splits = splits || rest.front() == '$' || rest.front() == '`';
        has_wildcard = has_wildcard || rest.front() == '*';
    }
    const std::string expanded = text(word);
    if (has_wildcard && has_text(expanded, "/") && is_known(expanded)) {
        return find_files(expanded);
    }
    return splits ? split_words(expanded, " \t\n") : Strings{expanded};
}

} // namespace cudoctor
