// Simulates a script for sh, bash or zsh without running any program. Each construct is walked as
// often as it would run. A construct that would not run is walked too, to find its end.
#include <array>
#include <utility>

#include "base/lists.hpp"
#include "collect/python/activation/posix_commands.hpp"
#include "collect/python/activation/posix_tokens.hpp"
#include "collect/python/activation/posix_words.hpp"
#include "collect/python/activation/script_text.hpp"

namespace cudoctor {
namespace {

/// A script shares this state with its functions, its substitutions and the scripts it sources.
struct Session {
    ScriptState* state = nullptr;
    std::map<std::string, ShellTokens> functions;
    std::string output;
    int depth = 0;
};

bool is_assignment(std::string_view word) {
    const std::string_view rest = word.substr(name_length(word));
    return rest.size() < word.size() && (rest.starts_with('=') || rest.starts_with("+="));
}

class Interpreter {
public:
    Interpreter(Session& session, ShellTokens tokens, Strings arguments)
        : session_(&session), state_(session.state), tokens_(std::move(tokens)),
          arguments_(std::move(arguments)) {}

    Truth run(Truth runs) {
        Truth status = list(runs);
        while (at_ < tokens_.size()) { // A stray closing word is skipped.
            ++at_;
            status = list(runs);
        }
        return proceeds_ == Truth::Yes ? status : Truth::Maybe;
    }

private:
    std::string_view peek(std::size_t ahead = 0) const {
        return at_ + ahead < tokens_.size() ? std::string_view(tokens_[at_ + ahead].text) : "";
    }
    bool at_word() const { return at_ < tokens_.size() && !tokens_[at_].is_operator; }
    std::string take() { return at_ < tokens_.size() ? tokens_[at_++].text : ""; }

    bool accept(std::string_view text) {
        const bool found = peek() == text;
        at_ += found ? 1 : 0;
        return found;
    }

    void skip_separators() {
        while (accept(";") || accept("&")) {
        }
    }

    Truth list(Truth runs) {
        constexpr std::array closers{"",     "then", "elif", "else", "fi", "do",
                                     "done", "esac", "}",    ")",    ";;"};
        Truth status = Truth::Yes;
        for (skip_separators(); !contains(closers, peek()); skip_separators()) {
            status = pipeline(runs);
            while (peek() == "&&" || peek() == "||") {
                const bool is_and = take() == "&&";
                skip_separators();
                const Truth next = pipeline(both(runs, is_and ? status : opposite(status)));
                status = is_and ? both(status, next) : either(status, next);
            }
        }
        return status;
    }

    Truth pipeline(Truth runs) {
        const bool negated = accept("!");
        Truth status = command(runs);
        while (accept("|")) {
            skip_separators();
            command(Truth::No);
            session_->output = runs == Truth::No ? session_->output : unknown_text;
            status = Truth::Maybe;
        }
        return negated ? opposite(status) : status;
    }

    Truth command(Truth runs) {
        constexpr int depth_limit = 48;
        if (at_ < tokens_.size()) {
            state_->set_line(tokens_[at_].line);
        }
        if (session_->depth == depth_limit || !state_->spend()) {
            state_->lose_track(Truth::Yes);
            at_ = tokens_.size();
            return Truth::Maybe;
        }
        ++session_->depth;
        const Truth status = dispatch(both(both(runs, proceeds_), both(in_loop_, in_round_)));
        --session_->depth;
        return status;
    }

    Truth dispatch(Truth runs) {
        if (accept("if")) {
            conditional(runs);
        } else if (accept("case")) {
            selection(runs);
        } else if (peek() == "for" || peek() == "while" || peek() == "until") {
            loop(runs);
        } else if (peek() == "{" || peek() == "(") {
            return group(runs);
        } else if (accept("function") || (at_word() && peek(1) == "(" && peek(2) == ")")) {
            define_function(runs);
        } else {
            return simple_command(runs);
        }
        return Truth::Maybe;
    }

    Truth group(Truth runs) {
        const bool is_subshell = take() == "(";
        const Truth status = is_subshell ? in_subshell([&] { return list(runs); }) : list(runs);
        accept(is_subshell ? ")" : "}");
        return status;
    }

    Truth in_subshell(const std::function<Truth()>& body) {
        const ScriptState::Entries outer = state_->entries();
        for (const auto& [key, entry] : outer) {
            state_->spend(entry.value.size());
        }
        const Truth proceeds = proceeds_;
        const Truth status = body();
        proceeds_ = proceeds;
        state_->entries() = outer;
        return status;
    }

    void conditional(Truth runs) {
        for (bool more = true; more; more = accept("elif")) {
            const Truth holds = list(runs);
            accept("then");
            list(both(runs, holds));
            runs = both(runs, opposite(holds));
        }
        if (accept("else")) {
            list(runs);
        }
        accept("fi");
    }

    void selection(Truth runs) {
        const std::string word = take();
        const std::string subject = runs == Truth::No ? "" : expander().text(word);
        skip_separators();
        accept("in");
        for (skip_separators(); !peek().empty() && !accept("esac"); skip_separators()) {
            Truth fits = Truth::No;
            while (!peek().empty() && !accept(")")) {
                const bool is_pattern = at_word() && runs != Truth::No;
                const std::string pattern = take();
                fits = is_pattern ? either(fits, matches_pattern(subject, expander().text(pattern)))
                                  : fits;
            }
            list(both(runs, fits));
            runs = both(runs, opposite(fits));
            accept(";;");
        }
    }

    void loop(Truth runs) {
        const std::string keyword = take();
        const std::string name = keyword == "for" && at_word() ? take() : "";
        Strings items = arguments_;
        if (!name.empty() && accept("in")) {
            items = expand_all(take_words(), runs);
        }
        const Truth outer_loop = std::exchange(in_loop_, Truth::Yes);
        const Truth outer_round = in_round_;
        const std::size_t start = at_;
        for (std::size_t round = 0; state_->spend(); ++round) {
            at_ = start;
            in_round_ = Truth::Yes;
            Truth holds = list(runs);
            holds = keyword == "until" ? opposite(holds) : holds;
            if (!name.empty()) {
                holds = truth_of(round < items.size());
                state_->assign(name, holds == Truth::Yes ? items[round] : "", both(runs, holds));
            }
            holds = both(both(runs, holds), both(in_loop_, proceeds_));
            accept("do");
            list(holds);
            if (holds == Truth::No || (holds == Truth::Maybe && name.empty())) {
                break;
            }
        }
        accept("done");
        in_loop_ = outer_loop;
        in_round_ = outer_round;
    }

    void define_function(Truth runs) {
        const std::string name = take();
        if (accept("(")) {
            accept(")");
        }
        skip_separators();
        const auto start = tokens_.begin() + static_cast<std::ptrdiff_t>(at_);
        command(Truth::No);
        if (runs != Truth::No) {
            session_->functions[name].assign(start,
                                             tokens_.begin() + static_cast<std::ptrdiff_t>(at_));
        }
    }

    Strings take_words() {
        Strings words;
        // Operators are operands between "[[" and "]]".
        for (bool bracketed = peek() == "[["; at_word() || (bracketed && !peek().empty());) {
            bracketed = bracketed && peek() != "]]";
            words.push_back(take());
            state_->spend(words.back().size());
        }
        return words;
    }

    WordExpander expander() {
        return {*state_, arguments_, [this](std::string_view source) { return output_of(source); }};
    }

    Strings expand_all(const Strings& words, Truth runs) {
        Strings fields;
        for (const auto& word : runs == Truth::No ? Strings() : words) {
            if (is_assignment(word) || words.front() == "[[") {
                const std::size_t name = is_assignment(word) ? word.find('=') + 1 : 0;
                fields.push_back(word.substr(0, name) + expander().text(word.substr(name)));
            } else {
                append(fields, expander().fields(word));
            }
        }
        return fields;
    }

    ShellTokens tokens_of(std::string_view source) const {
        state_->spend(source.size());
        return split_posix_script(source, at_ > 0 ? tokens_[at_ - 1].line : 1);
    }

    std::string output_of(std::string_view source) {
        const std::string outer = std::exchange(session_->output, {});
        in_subshell(
            [&] { return Interpreter(*session_, tokens_of(source), arguments_).run(Truth::Yes); });
        return std::exchange(session_->output, outer);
    }

    void assign(const std::string& setting, bool exports, Truth runs) {
        const std::string_view left = before(setting, "=");
        const std::string name(trim(left, "+"));
        const bool keeps = left.ends_with('+') || left == setting;
        if (left == setting && !state_->value(name)) {
            return;
        }
        const std::string value = (keeps ? state_->text(name) : "").append(after(setting, "="));
        exports ? state_->export_variable(name, value, runs) : state_->assign(name, value, runs);
    }

    Truth simple_command(Truth runs) {
        at_ += at_word() || peek().empty() ? 0U : 1U; // A stray operator is skipped.
        Strings words = take_words();
        const auto program = std::ranges::find_if_not(words, is_assignment);
        if (program == words.end()) {
            for (const auto& word : runs == Truth::No ? Strings() : words) {
                assign(expand_all({word}, runs).front(), exports_all_, runs);
            }
            return has_text(join(words, ""), "$(") ? Truth::Maybe : Truth::Yes;
        }
        const Strings fields = expand_all({program, words.end()}, runs);
        return fields.empty() ? Truth::Maybe : execute(fields, runs);
    }

    /// Returns false if the command is not one that sets variables.
    bool change_variables(const std::string& program, const Strings& operands, Truth runs) {
        if (contains(std::array{"export", "declare", "typeset", "local", "readonly"}, program)) {
            const bool exports =
                program == "export" || contains(operands, "-x") || contains(operands, "-gx");
            for (const auto& operand : operands) {
                assign(operand, exports, operand.starts_with('-') ? Truth::No : runs);
            }
        } else if (program == "unset") {
            for (const auto& name : contains(operands, "-f") ? Strings() : operands) {
                state_->unset(name, runs);
            }
        } else if (program == "read") {
            for (const auto& name : operands) {
                state_->assign(name, unknown_text, runs);
            }
        } else if (program == "set") {
            exports_all_ = (exports_all_ || contains(operands, "-a")) && !contains(operands, "+a");
        } else {
            return false;
        }
        return true;
    }

    /// Returns false if the command is not one that leaves a script, a function or a loop.
    bool jump(const std::string& program, Truth runs) {
        if (!contains(Strings{"return", "exit", "break", "continue"}, program)) {
            return false;
        }
        Truth& in_loop = program == "break" ? in_loop_ : in_round_;
        Truth& goes_on = program == "return" || program == "exit" ? proceeds_ : in_loop;
        goes_on = both(goes_on, opposite(runs));
        return true;
    }

    Truth run_inner(ShellTokens tokens, Strings arguments, Truth runs) {
        Interpreter inner(*session_, std::move(tokens), std::move(arguments));
        inner.exports_all_ = exports_all_;
        return inner.run(runs);
    }

    Truth change_folder(const std::string& folder, Truth runs) {
        const Host& host = state_->host();
        const std::string path =
            host.paths().absolute(native_path(host, folder), state_->text("PWD"));
        state_->assign("PWD", is_known(folder) ? path : unknown_text, runs);
        return state_->exists(state_->text("PWD"), EntryKind::Folder);
    }

    Truth execute(const Strings& fields, Truth runs) {
        const std::string& program = fields.front();
        Strings operands(fields.begin() + 1, fields.end());
        if (const auto found = session_->functions.find(program);
            found != session_->functions.end()) {
            return run_inner(found->second, operands, runs);
        }
        if (change_variables(program, operands, runs) || jump(program, runs) || program == ":" ||
            program == "true" || program == "false") {
            return truth_of(program != "false");
        }
        if (program == "test" || program == "[" || program == "[[") {
            operands.resize(operands.size() - (program == "test" || operands.empty() ? 0 : 1));
            return evaluate_test(*state_, operands, program == "[[");
        }
        if (program == "cd" && !operands.empty()) {
            return change_folder(operands.back(), runs);
        }
        if ((program == "source" || program == ".") && !operands.empty()) {
            state_->read_script(native_path(state_->host(), operands.front()), runs,
                                [&](std::string_view text) {
                                    run_inner(split_posix_script(text),
                                              {operands.begin() + 1, operands.end()}, runs);
                                });
        } else if (program == "eval") {
            const std::string source = join(operands, " ");
            state_->lose_track(both(runs, truth_of(source.starts_with(unknown_text))));
            run_inner(tokens_of(source), arguments_, runs);
        } else if (program == "shift" && !arguments_.empty()) {
            arguments_.erase(arguments_.begin());
        } else {
            state_->lose_track(both(runs, truth_of(manages_variables(fields))));
            session_->output += runs == Truth::Yes ? predict_output(*state_, fields) : unknown_text;
        }
        return Truth::Maybe;
    }

    Session* session_;
    ScriptState* state_;
    ShellTokens tokens_;
    Strings arguments_;
    std::size_t at_ = 0;
    bool exports_all_ = false;
    // These say whether execution continues after the `return`, `break` and `continue` seen so far.
    Truth proceeds_ = Truth::Yes;
    Truth in_loop_ = Truth::Yes;
    Truth in_round_ = Truth::Yes;
};

} // namespace

void read_posix_script(ScriptState& state, const std::string& path, Truth runs) {
    const bool git_bash = state.host().is_windows();
    state.assign("PWD", state.host().facts().current_folder, Truth::Yes);
    state.assign("OSTYPE", git_bash ? "msys" : "linux-gnu", Truth::Yes);
    state.assign("BASH_VERSION", "5", Truth::Yes);
    if (git_bash) {
        state.assign("PATH", to_git_bash_list(state.text("PATH")), Truth::Yes);
    }
    Session session{&state};
    state.read_script(path, runs, [&](std::string_view text) {
        Interpreter(session, split_posix_script(text), {}).run(runs);
    });
    for (auto& [key, entry] : state.entries()) { // Git Bash converts paths for Windows programs.
        if (git_bash && (key == "path" || entry.value.starts_with('/'))) {
            entry.value = from_git_bash_list(entry.value);
        }
    }
}

} // namespace cudoctor
