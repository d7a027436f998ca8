// Simulates a batch file as cmd would run it, without running any program.
#include "collect/python/activation/script_state.hpp"
#include "collect/python/activation/script_text.hpp"

namespace cudoctor {
namespace {

/// Removes the first word from `rest` and returns it with its quotes.
std::string take_word(std::string_view& rest) {
    skip_any_of(rest, " \t@");
    std::size_t size = 0;
    for (bool quoted = false;
         size < rest.size() && (quoted || !has_text(" \t", rest.substr(size, 1))); ++size) {
        quoted = quoted != (rest[size] == '"');
    }
    return std::string(take_front(rest, size));
}

std::size_t command_length(std::string_view line) {
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); at += !quoted && line[at] == '^' ? 2U : 1U) {
        quoted = quoted != (line[at] == '"');
        if (!quoted && line[at] == '&') {
            return at;
        }
    }
    return line.size();
}

class BatchFile {
public:
    BatchFile(ScriptState& state, Truth runs) : state_(&state), runs_(runs) {}

    void follow(std::string_view raw) {
        const std::string_view start = trim(raw, " \t@");
        if (start.starts_with(':')) {
            arrive_at(lower(trim(start.substr(1))));
        } else if (lower(start.substr(0, 4)) != "rem ") {
            follow_line(expand(raw), 0);
        }
    }

private:
    struct Block {
        Truth runs;
        Truth otherwise; ///< This says whether the block's `else` runs.
    };

    Truth current() const {
        const Truth reached = both(both(runs_, proceeds_), truth_of(!is_local_));
        return blocks_.empty() ? reached : both(reached, blocks_.back().runs);
    }

    /// A label is reached from the line before it, and from each `goto` that names it.
    void arrive_at(const std::string& label) {
        if (const auto jump = jumps_.find(label); jump != jumps_.end()) {
            proceeds_ = either(proceeds_, jump->second);
        }
    }

    std::string expand(std::string_view rest) const {
        std::string result;
        while (has_text(rest, "%") && state_->spend(result.size())) {
            result += before(rest, "%");
            rest = after(rest, "%");
            const std::string name(before(rest, "%"));
            if (rest.starts_with('%')) { // "%%i" is a loop's variable.
                result += in_loop_ || has_text(lower(result), "for ") ? unknown_text : "%";
                rest.remove_prefix(1);
            } else if (rest.starts_with("~dp0")) {
                result += state_->host().paths().parent(state_->script()) + "\\";
                rest.remove_prefix(4);
            } else if (!has_text(rest, "%") || rest.starts_with('~') || is_digit(rest.front())) {
                result += unknown_text;
            } else {
                result += has_text(name, ":") ? unknown_text : state_->text(name);
                rest = after(rest, "%");
            }
        }
        return result.append(rest);
    }

    Truth take_condition(std::string_view& rest) const {
        std::string word = take_word(rest);
        const bool ignores_case = lower(word) == "/i";
        word = ignores_case ? take_word(rest) : word;
        const bool negated = lower(word) == "not";
        word = negated ? take_word(rest) : word;
        Truth holds = Truth::Maybe;
        if (lower(word) == "defined") {
            const std::string value = state_->text(take_word(rest));
            holds = value == unknown_text ? Truth::Maybe : truth_of(!value.empty());
        } else if (lower(word) == "exist") {
            holds = state_->exists(std::string(trim(take_word(rest), "\"")), {});
        } else {
            word += has_text(word, "==") ? "" : take_word(rest);
            word += has_text(word, "==") && !word.ends_with("==") ? "" : take_word(rest);
            const auto left = before(word, "==");
            const auto right = after(word, "==");
            if (is_known(word) && has_text(word, "==")) {
                holds = truth_of(ignores_case ? equal_ignoring_case(left, right) : left == right);
            }
        }
        return negated ? opposite(holds) : holds;
    }

    /// Simulates what comes after a condition: one line's commands, or the start of a block.
    void follow_body(std::string_view body, Block block, int depth) {
        blocks_.push_back(block);
        const std::size_t count = blocks_.size();
        skip_any_of(body, " \t");
        if (!body.starts_with('(')) {
            follow_line(body, depth + 1);
            blocks_.resize(std::min(blocks_.size(), count - 1));
            return;
        }
        body.remove_prefix(1);
        std::size_t end = lower(body).find(") else");
        end = end == std::string::npos && trim(body).ends_with(')') ? body.rfind(')') : end;
        follow_line(body.substr(0, end), depth + 1);
        if (end != std::string::npos) {
            follow_line(body.substr(end), depth + 1);
        }
    }

    void close_block(std::string_view rest, int depth) {
        const Truth otherwise = blocks_.back().otherwise;
        blocks_.pop_back();
        in_loop_ = in_loop_ && !blocks_.empty();
        if (lower(take_word(rest)) == "else") {
            follow_body(rest, {otherwise, Truth::No}, depth);
        }
    }

    void follow_line(std::string_view line, int depth) {
        constexpr int depth_limit = 32;
        if (depth > depth_limit || !state_->spend(line.size())) {
            state_->lose_track(Truth::Yes);
            return;
        }
        std::string_view rest = line;
        const std::string keyword = lower(take_word(rest));
        if (keyword == "if") {
            const Truth holds = take_condition(rest);
            const Truth outer = blocks_.empty() ? Truth::Yes : blocks_.back().runs;
            follow_body(rest, {both(outer, holds), both(outer, opposite(holds))}, depth);
        } else if (keyword == "for") {
            const std::size_t body = lower(rest).find(") do ");
            const std::size_t count = blocks_.size();
            follow_body(body == std::string::npos ? "" : rest.substr(body + 5),
                        {both(current(), Truth::Maybe), Truth::No}, depth);
            in_loop_ = in_loop_ || blocks_.size() > count;
        } else if (keyword.starts_with(')') && !blocks_.empty()) {
            close_block(after(line, ")"), depth);
        } else {
            const std::size_t size = command_length(rest);
            follow_command(keyword, rest.substr(0, size));
            if (size < rest.size()) {
                follow_line(trim(rest.substr(size), "&"), depth + 1);
            }
        }
    }

    void set_variable(std::string_view setting) {
        skip_any_of(setting, " \t");
        if (setting.starts_with('"')) {
            setting = setting.substr(1, setting.rfind('"') - 1);
        }
        const std::string name(before(setting, "="));
        const std::string value(after(setting, "="));
        if (name.starts_with('/')) { // `set /a` computes the value, and `set /p` asks for it.
            state_->export_variable(std::string(trim(after(name, " "), "\"")), unknown_text,
                                    current());
        } else if (!value.empty()) {
            // Delayed expansion, as in "!PATH!", is not simulated.
            const bool is_delayed = std::ranges::count(value, '!') > 1;
            state_->export_variable(name, value,
                                    both(current(), is_delayed ? Truth::Maybe : Truth::Yes));
        } else if (name != setting) {
            state_->unset(name, current());
        }
    }

    void follow_call(std::string_view rest, Truth runs) {
        const std::string script(trim(take_word(rest), "\""));
        if (script.starts_with(':')) {
            // Subroutines are not simulated. In virtualenv they only back up and restore values.
            state_->lose_track(has_text(rest, "_OLD_") ? Truth::No : runs);
        } else if (state_->exists(script, EntryKind::File) == Truth::Yes) {
            read_batch_script(*state_, script, runs);
        } else {
            state_->lose_track(runs);
        }
    }

    void follow_command(const std::string& keyword, std::string_view rest) {
        const Truth runs = current();
        if (keyword == "set") {
            set_variable(rest);
        } else if (keyword == "path" && !trim(rest).empty()) {
            state_->export_variable("PATH", std::string(trim(rest, " =")), runs);
        } else if (keyword == "call") {
            follow_call(rest, runs);
        } else if (keyword == "goto" || keyword == "exit") {
            Truth& jump = jumps_[lower(trim(rest, " \t:"))];
            jump = runs == Truth::No ? jump : either(jump, proceeds_);
            proceeds_ = both(proceeds_, opposite(runs));
        } else if (keyword == "setlocal" || keyword == "endlocal") {
            is_local_ = keyword == "setlocal"; // Variables set between the two are discarded.
        }
    }

    ScriptState* state_;
    Truth runs_;
    Truth proceeds_ = Truth::Yes;
    bool is_local_ = false;
    bool in_loop_ = false;
    std::vector<Block> blocks_;
    std::map<std::string, Truth> jumps_;
};

} // namespace

void read_batch_script(ScriptState& state, const std::string& path, Truth runs) {
    BatchFile file(state, runs);
    state.read_lines(path, runs, [&](std::string_view line) { file.follow(line); });
}

} // namespace cudoctor
