// Simulates the `set` commands of a fish script. A command inside a block counts as uncertain.
#include <array>

#include "base/lists.hpp"
#include "collect/python/activation/script_state.hpp"
#include "collect/python/activation/script_text.hpp"

namespace cudoctor {
namespace {

class LineReader {
public:
    LineReader(ScriptState& state, std::string_view line) : state_(&state), rest_(line) {}

    bool at_end() const { return rest_.empty(); }

    Strings next_command() {
        Strings words;
        while (!rest_.empty()) {
            if (rest_.front() == '#') {
                rest_ = {};
            } else if (!has_text(" \t\r;", rest_.substr(0, 1))) {
                const bool is_variable = rest_.front() == '$';
                // An unset variable expands to no word at all.
                if (std::string word = next_word(); !word.empty() || !is_variable) {
                    words.push_back(std::move(word));
                }
            } else if (take_character(rest_) == ';') {
                break;
            }
        }
        return words;
    }

private:
    std::string take_variable() {
        if (rest_.starts_with('(')) {
            return unknown_text;
        }
        const std::string value = state_->text(std::string(take_front(rest_, name_length(rest_))));
        return state_->spend(value.size()) && !rest_.starts_with('[') ? value : unknown_text;
    }

    std::string next_word() {
        std::string word;
        if (rest_.starts_with("~/")) {
            rest_.remove_prefix(1);
            word = state_->text("HOME");
        }
        for (char quote = 0;
             !rest_.empty() && (quote != 0 || !has_text(" \t\r;", rest_.substr(0, 1)));) {
            const char next = take_character(rest_);
            if (quote == 0 ? next == '\'' || next == '"' : next == quote) {
                quote = quote == 0 ? next : '\0';
            } else if (next == '\\' && !rest_.empty() &&
                       (quote == 0 || rest_.front() == quote || rest_.front() == '\\')) {
                word += take_character(rest_);
            } else if (next == '$' && quote != '\'') {
                word += take_variable();
            } else if (quote == 0 && has_text("(*{", {&next, 1})) {
                if (next == '(') {
                    skip_parenthesis(rest_);
                }
                word += unknown_text;
            } else {
                word += next;
            }
        }
        return word;
    }

    ScriptState* state_;
    std::string_view rest_;
};

void set_variable(ScriptState& state, const Strings& words, Truth runs) {
    std::string flags;
    auto word = words.begin() + 1;
    for (; word != words.end() && word->starts_with('-'); ++word) {
        flags +=
            *word == "--export" ? "x" : word->substr(1, word->starts_with("--") ? 2 : word->size());
    }
    if (word == words.end() || has_text(flags, "q")) {
        return;
    }
    if (has_text(flags, "e")) {
        state.unset(*word, runs);
        return;
    }
    Strings values(word + 1, words.end());
    if (const std::string old = state.text(*word);
        !old.empty() && flags.find_first_of("ap") != std::string::npos) {
        values.insert(has_text(flags, "a") ? values.begin() : values.end(), old);
    }
    const std::string value = join(values, word->ends_with("PATH") ? ":" : " ");
    has_text(flags, "x") ? state.export_variable(*word, value, runs)
                         : state.assign(*word, value, runs);
}

void follow_command(ScriptState& state, Strings words, std::vector<Truth>& blocks) {
    Truth runs = blocks.back();
    if (words.front() == "and" || words.front() == "or") {
        words.erase(words.begin());
        runs = both(runs, Truth::Maybe);
    }
    const std::string keyword = words.empty() ? "" : words.front();
    if (contains(std::array{"function", "if", "for", "while", "switch", "begin"}, keyword)) {
        blocks.push_back(both(runs, keyword == "function" ? Truth::No : Truth::Maybe));
    } else if (keyword == "end" && blocks.size() > 1) {
        blocks.pop_back();
    } else if (keyword == "set") {
        set_variable(state, words, runs);
    } else if (keyword == "source" && words.size() > 1) {
        read_fish_script(state, words[1], runs);
    } else if (keyword == "module" || keyword == "eval" || contains(words, "source")) {
        state.lose_track(runs);
    } else if (const auto set = std::ranges::find(words, "set"); set != words.end()) {
        // This `set` comes after "&&" or "||".
        set_variable(state, {set, words.end()}, both(runs, Truth::Maybe));
    }
}

} // namespace

void read_fish_script(ScriptState& state, const std::string& path, Truth runs) {
    std::vector<Truth> blocks{runs};
    state.read_lines(path, runs, [&](std::string_view line) {
        for (LineReader reader(state, line); !reader.at_end() && state.spend();) {
            if (const Strings words = reader.next_command(); !words.empty()) {
                follow_command(state, words, blocks);
            }
        }
    });
}

} // namespace cudoctor
