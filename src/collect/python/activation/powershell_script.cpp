// Simulates the assignments of a PowerShell script. Test-Path is the only condition evaluated.
#include <utility>

#include "collect/python/activation/script_state.hpp"
#include "collect/python/activation/script_text.hpp"

namespace cudoctor {
namespace {

/// PowerShell's own variables get a "$", to keep them apart from environment variables.
std::string variable_name(std::string_view written) {
    const std::string folded = lower(written);
    if (folded.starts_with("env:")) {
        return std::string(written.substr(4));
    }
    return "$" + std::string(has_text(folded, ":") ? after(folded, ":") : folded);
}

/// Reads strings, variables and their concatenations from the start of a statement.
class Expression {
public:
    Expression(ScriptState& state, std::string_view text) : state_(&state), rest_(text) {}

    bool at_end() { return accept("") && rest_.empty(); }

    /// Skips spaces, and then `text` if it comes next. Case is ignored.
    bool accept(std::string_view text) {
        skip_any_of(rest_, " \t\r\n");
        const bool found = equal_ignoring_case(rest_.substr(0, text.size()), text);
        rest_.remove_prefix(found ? text.size() : 0);
        return found;
    }

    /// Takes the name that follows a "$".
    std::string name() {
        const bool braced = rest_.starts_with('{');
        std::size_t size =
            braced ? std::min(rest_.find('}'), rest_.size() - 1) + 1 : name_length(rest_);
        if (!braced && rest_.substr(size).starts_with(':')) {
            size += 1 + name_length(rest_.substr(size + 1));
        }
        return variable_name(trim(take_front(rest_, size), "{}"));
    }

    std::string sum() {
        constexpr int depth_limit = 16;
        if (++depth_ > depth_limit) {
            rest_ = {};
        }
        std::string value = accept("Join-Path") ? joined_path() : term();
        while (accept("+")) {
            value += term();
        }
        --depth_;
        return value;
    }

    std::string term() {
        std::string value = unknown_text;
        if (accept("'")) {
            value = quoted('\'');
        } else if (accept("\"")) {
            value = quoted('"');
        } else if (accept("$(") || accept("(")) {
            value = parenthesised();
        } else if (accept("$")) {
            value = variable();
        } else if (accept("[System.IO.Path]::PathSeparator") ||
                   accept("[IO.Path]::PathSeparator")) {
            value = std::string{state_->host().paths().list_separator()};
        }
        if (accept(".TrimEnd(':')")) {
            value.erase(value.find_last_not_of(':') + 1);
        }
        return value;
    }

    /// Reads a command's argument, which needs no quotes.
    std::string argument() {
        if (at_end() || has_text("'\"$(", rest_.substr(0, 1))) {
            return term();
        }
        return std::string(take_front(rest_, rest_.find_first_of(" \t)")));
    }

private:
    std::string joined_path() {
        const std::string folder = argument();
        return state_->host().paths().join(folder, argument());
    }

    std::string variable() {
        const std::string found = name();
        if (found == "$psscriptroot") {
            return state_->host().paths().parent(state_->script());
        }
        std::string value =
            state_->value(found).value_or(found.starts_with('$') ? unknown_text : "");
        return state_->spend(value.size()) ? value : unknown_text;
    }

    std::string parenthesised() {
        std::string value = sum();
        if (accept(")")) {
            return value;
        }
        skip_parenthesis(rest_);
        return unknown_text;
    }

    std::string quoted(char quote) {
        std::string value;
        while (!rest_.empty()) {
            const char next = take_character(rest_);
            if (!rest_.empty() &&
                (next == quote ? rest_.front() == quote : next == '`' && quote == '"')) {
                value += take_character(rest_);
            } else if (next == quote) {
                break;
            } else if (next == '$' && quote == '"') {
                value += rest_.starts_with('(') && accept("(") ? parenthesised() : variable();
            } else {
                value += next;
            }
        }
        return value;
    }

    ScriptState* state_;
    std::string_view rest_;
    int depth_ = 0;
};

/// Returns the length of the comment, the string or the single character that starts `text`.
std::size_t piece_length(std::string_view text) {
    if (text.starts_with("<#") || text.starts_with('#')) {
        return text.front() == '#' ? before(text, "\n").size() : before(text, "#>").size() + 2;
    }
    if (text.starts_with("${") || text.starts_with('`')) {
        return text.front() == '`' ? 2 : before(text, "}").size() + 1;
    }
    std::size_t size = 1;
    if (const char quote = text.front(); quote == '\'' || quote == '"') {
        while (size < text.size() && text[size] != quote) {
            size += quote == '"' && text[size] == '`' ? 2U : 1U;
        }
        ++size;
    }
    return size;
}

class PowerShellScript {
public:
    PowerShellScript(ScriptState& state, Truth runs) : state_(&state), blocks_{runs} {}

    void follow(std::string_view text) {
        std::string statement;
        for (std::int64_t line = 1; !text.empty();) {
            const std::string_view piece = take_front(text, piece_length(text));
            state_->set_line(line);
            line += std::ranges::count(piece, '\n');
            // A statement continues on the next line after a "+", or if that line opens its block.
            const bool goes_on = piece == "\n" && (trim(statement).ends_with('+') ||
                                                   trim(text.substr(0, 80)).starts_with('{'));
            if (piece == "{") {
                open_block(std::exchange(statement, {}));
            } else if (!goes_on && (piece == "\n" || piece == ";" || piece == "}")) {
                follow_statement(std::exchange(statement, {}));
                blocks_.resize(blocks_.size() - (piece == "}" && blocks_.size() > 1 ? 1 : 0));
            } else if (!piece.starts_with('#') && !piece.starts_with("<#")) {
                statement += piece;
            }
        }
        follow_statement(statement);
    }

private:
    void open_block(const std::string& head) {
        Expression expression(*state_, head);
        Truth runs = Truth::Maybe;
        if (expression.accept("function ")) {
            runs = Truth::No;
        } else if (expression.accept("if") && expression.accept("(") &&
                   expression.accept("Test-Path ")) {
            expression.accept("-Path ");
            const std::string path = expression.argument();
            const bool is_file_test =
                state_->host().paths().is_absolute(path) && expression.accept(")");
            runs = is_file_test ? state_->exists(path, {}) : Truth::Maybe;
        } else {
            follow_statement(head + "{"); // An assignment whose value holds a block is unknown.
        }
        blocks_.push_back(both(blocks_.back(), runs));
    }

    void assign(const std::string& name, const std::string& value) {
        if (name.starts_with('$')) {
            state_->assign(name, value, blocks_.back());
        } else if (value.empty()) {
            state_->unset(name, blocks_.back());
        } else {
            state_->export_variable(name, value, blocks_.back());
        }
    }

    void follow_item_command(Expression& expression, bool removes) {
        std::string item = expression.argument();
        item = item.starts_with('-') ? expression.argument() : item;
        if (lower(item).starts_with("env:")) {
            expression.accept("-Value");
            assign(std::string(trim(item.substr(4), "\\")), removes ? "" : expression.argument());
        }
    }

    void follow_statement(const std::string& statement) {
        if (blocks_.back() == Truth::No || trim(statement).empty() ||
            !state_->spend(statement.size())) {
            return;
        }
        Expression expression(*state_, statement);
        const std::string folded = lower(trim(statement));
        if (has_text(folded, "_old_virtual_path")) { // A stock script keeps the old PATH this way.
            return;
        }
        if (expression.accept("$")) {
            const std::string name = expression.name();
            const bool adds = expression.accept("+=");
            if (adds || expression.accept("=")) {
                const std::string value = (adds ? state_->text(name) : "") + expression.sum();
                // A value that cannot be parsed usually keeps the old entries of a search path.
                expression.at_end() ? assign(name, value) : forget(name);
            }
        } else if (expression.accept("Remove-Item ") || expression.accept("Set-Item ")) {
            follow_item_command(expression, folded.starts_with("remove"));
        } else if (expression.accept(". ") || expression.accept("& ")) {
            if (const std::string path = expression.argument(); lower(path).ends_with(".ps1")) {
                read_powershell_script(*state_, path, blocks_.back());
            }
        } else if (has_text(folded, "invoke-expression") || folded.ends_with("| iex") ||
                   (has_text(folded, "setenvironmentvariable") && has_text(folded, "path"))) {
            state_->lose_track(blocks_.back());
        }
    }

    void forget(const std::string& name) {
        name.starts_with('$') ? state_->assign(name, unknown_text, Truth::Maybe)
                              : state_->export_variable(name, unknown_text, Truth::Maybe);
    }

    ScriptState* state_;
    std::vector<Truth> blocks_;
};

} // namespace

void read_powershell_script(ScriptState& state, const std::string& path, Truth runs) {
    state.read_script(path, runs,
                      [&](std::string_view text) { PowerShellScript(state, runs).follow(text); });
}

} // namespace cudoctor
