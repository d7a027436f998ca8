#include "collect/python/activation/posix_tokens.hpp"

#include <algorithm>

#include "collect/python/activation/script_text.hpp"

namespace cudoctor {
namespace {

std::size_t word_length(std::string_view text) {
    std::size_t size = 0;
    while (size < text.size()) {
        const std::string_view rest = text.substr(size);
        const bool has_list = rest.starts_with("=(") || rest.starts_with("<(");
        if (!has_list && has_text(" \t\n;&|()<>", rest.substr(0, 1))) {
            break;
        }
        size += has_list ? 1 + construct_length(rest.substr(1)) : construct_length(rest);
    }
    return size;
}

class Tokenizer {
public:
    Tokenizer(std::string_view text, std::int64_t line) : text_(text), line_(line) {}

    ShellTokens run() {
        while (!text_.empty()) {
            const std::size_t digits = is_digit(text_.front()) ? 1 : 0;
            const std::string_view after_digits = text_.substr(digits);
            if (text_.starts_with("\\\n")) {
                take(2);
            } else if (has_text(" \t", text_.substr(0, 1))) {
                take(1);
            } else if (text_.starts_with('#')) {
                take(text_.find('\n'));
            } else if (text_.starts_with('\n')) {
                tokens_.push_back({";", true, line_});
                take(1);
                skip_here_document();
            } else if (text_.starts_with("&>") || after_digits.starts_with('>') ||
                       (after_digits.starts_with('<') && !after_digits.starts_with("<("))) {
                skip_redirection(digits);
            } else {
                add_token();
            }
        }
        return std::move(tokens_);
    }

private:
    std::string_view take(std::size_t size) {
        const std::string_view taken = take_front(text_, size);
        line_ += std::ranges::count(taken, '\n');
        return taken;
    }

    void add_token() {
        const std::size_t word = word_length(text_);
        const bool doubled =
            text_.starts_with("&&") || text_.starts_with("||") || text_.starts_with(";;");
        const std::size_t operator_size = doubled ? 2 : 1;
        const std::int64_t line = line_;
        tokens_.push_back({std::string(take(word > 0 ? word : operator_size)), word == 0, line});
    }

    void skip_redirection(std::size_t digits) {
        take(digits);
        const std::string_view sign = take(text_.find_first_not_of("<>&|-"));
        if (sign.ends_with("&-")) {
            return;
        }
        take(text_.find_first_not_of(" \t"));
        const std::string_view target = take(word_length(text_));
        if (sign == "<<" || sign == "<<-") {
            document_end_ = trim(target, "'\"\\");
        }
    }

    void skip_here_document() {
        while (!document_end_.empty() && !text_.empty()) {
            if (trim(take(text_.find('\n'))) == document_end_) {
                document_end_ = {};
            }
            take(1);
        }
    }

    std::string_view text_;
    std::int64_t line_;
    std::string_view document_end_;
    ShellTokens tokens_;
};

} // namespace

std::size_t construct_length(std::string_view text) {
    std::string closers; // This stack avoids recursion on deep nesting.
    std::size_t at = 0;
    while (at < text.size() && (at == 0 || !closers.empty())) {
        const char next = text[at++];
        const char inside = closers.empty() ? ' ' : closers.back();
        if (!closers.empty() && next == inside) {
            closers.pop_back();
        } else if (inside == '\'') {
            continue;
        } else if (next == '\\') {
            ++at;
        } else if (next == '$' && at < text.size() && (text[at] == '(' || text[at] == '{')) {
            closers += text[at++] == '(' ? ')' : '}';
        } else if (next == '"' || next == '`' || (next == '\'' && inside != '"')) {
            closers += next;
        } else if (next == '(' && inside != '"' && inside != '}') {
            closers += ')';
        }
    }
    return std::min(at, text.size());
}

ShellTokens split_posix_script(std::string_view text, std::int64_t first_line) {
    return Tokenizer(text, first_line).run();
}

} // namespace cudoctor
