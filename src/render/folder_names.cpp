#include "render/folder_names.hpp"

#include <algorithm>

#include <re2/re2.h>

namespace cudoctor {
namespace {

bool is_word_character(char c) { return is_alphanumeric(c) || !is_ascii(c); }

/// Binaries keep their names, because the rules compare them with the names that programs import.
bool is_code_file(std::string_view name) {
    static const RE2 ending(R"((?i).*\.(?:so(?:\.[\d.]+)?|dll|pyd|exe))", RE2::Latin1);
    return RE2::FullMatch(std::string(name), ending);
}

/// Returns the length of the leading path. In a sentence, a space in its last part ends the path.
std::size_t path_length(std::string_view text, bool in_sentence) {
    // The search skips two bytes, which may be a drive such as "C:".
    std::size_t end = std::min(text.find_first_of(";:\"\n", 2), text.size());
    for (const char* stop : {" /", "' ", "', "}) {
        end = in_sentence ? std::min(end, text.find(stop)) : end;
    }
    const std::size_t last_part = text.substr(0, end).find_last_of("/\\");
    return in_sentence ? std::min(end, text.find(' ', last_part)) : end;
}

bool starts_path(std::string_view text, std::size_t at) {
    static const RE2 start(R"((?:[A-Za-z]:|~|\.\.?|%\w+%|\$\w+)?[/\\])", RE2::Latin1);
    if (at > 0 && !has_text(" \t\n\"'`=:;,([<", text.substr(at - 1, 1))) {
        return false;
    }
    const bool is_url = at > 0 && text.substr(at - 1).starts_with("://");
    re2::StringPiece rest(text.data() + at, text.size() - at);
    return !is_url && RE2::Consume(&rest, start);
}

} // namespace

Strings letter_runs(std::string_view text) {
    std::string letters = lower(text);
    std::ranges::replace_if(letters, [](char c) { return !is_letter(c); }, ' ');
    return split_words(letters);
}

bool FolderNames::is_allowed(const std::string& word, bool follows_dot) const {
    // A long number may be a login, unless it is part of a version such as 14.44.35207.
    static const RE2 number(R"((?i)[xvr]?\d{1,4}t?|\d+x|[a-z]|用户\d*|目录\d+)");
    static const RE2 long_number(R"(\d{5})");
    if (RE2::FullMatch(word, number) || (follows_dot && std::ranges::all_of(word, is_digit))) {
        return true;
    }
    const Strings runs = letter_runs(word);
    return std::ranges::all_of(word, is_ascii) && !RE2::PartialMatch(word, long_number) &&
           std::ranges::all_of(runs, [&](const std::string& run) {
               return allowed_.contains(run) || (&run != runs.data() && run.size() == 1);
           });
}

std::string FolderNames::substitute_for(const std::string& word) {
    const std::size_t number = numbers_.try_emplace(lower(word), numbers_.size() + 1).first->second;
    // The substitute preserves what the rules test: whether a path is ASCII and mentions CUDA.
    return std::string(has_text(lower(word), "cud") ? "CUDA-" : "") +
           (std::ranges::all_of(word, is_ascii) ? "DIR" : "目录") + std::to_string(number);
}

std::string FolderNames::filter_folder(std::string_view name) {
    std::string filtered;
    while (!name.empty()) {
        const auto size = static_cast<std::size_t>(
            std::ranges::find_if_not(name, is_word_character) - name.begin());
        const std::string word(name.substr(0, std::max<std::size_t>(size, 1)));
        const bool follows_dot = filtered.size() > 1 && filtered.ends_with('.') &&
                                 is_digit(filtered[filtered.size() - 2]);
        filtered += size == 0 || is_allowed(word, follows_dot) ? word : substitute_for(word);
        name.remove_prefix(word.size());
    }
    return filtered;
}

std::string FolderNames::filter_path(std::string_view path) {
    std::string filtered;
    while (!path.empty()) {
        const std::size_t end = std::min(path.find_first_of("/\\"), path.size());
        const std::string_view name = path.substr(0, end);
        filtered +=
            end == path.size() && is_code_file(name) ? std::string(name) : filter_folder(name);
        filtered += path.substr(end, 1);
        path.remove_prefix(std::min(end + 1, path.size()));
        // Packages chose the names below site-packages, and the report lists the packages anyway.
        if (equal_ignoring_case(name, "site-packages") || name == "dist-packages") {
            return filtered.append(path);
        }
    }
    return filtered;
}

std::string FolderNames::filter(std::string_view text) {
    const bool is_sentence = has_text(text, "\n") || has_text(text, ": ");
    std::string filtered;
    for (std::size_t at = 0; at < text.size();) {
        if (starts_path(text, at)) {
            const std::size_t size =
                std::max<std::size_t>(path_length(text.substr(at), is_sentence), 1);
            filtered += filter_path(text.substr(at, size));
            at += size;
        } else {
            filtered += text[at++];
        }
    }
    return filtered;
}

} // namespace cudoctor
