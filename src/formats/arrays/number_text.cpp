#include "formats/arrays/number_text.hpp"

#include <algorithm>
#include <charconv>

#include <re2/re2.h>

#include "base/lists.hpp"
#include "base/text.hpp"

namespace cudoctor {
namespace {

using Kind = NumberTextError::Kind;

struct Line {
    std::int64_t number = 0;
    std::string_view text;
};

struct WrittenNumber {
    ArrayValue value = 0;
    bool as_integer = false;
};

template <typename Number>
std::optional<ArrayValue> parse_whole_text(std::string_view text) {
    Number number{};
    const char* const end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, number);
    return parsed.ec == std::errc() && parsed.ptr == end
               ? std::optional(static_cast<ArrayValue>(number))
               : std::nullopt;
}

std::optional<WrittenNumber> parse_number(std::string_view text) {
    if (equal_ignoring_case(text, "true") || equal_ignoring_case(text, "false")) {
        return WrittenNumber{equal_ignoring_case(text, "true") ? 1.0L : 0.0L, true};
    }
    text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
    // An integer keeps all of its digits, even if it is written as 9007199254740993.0.
    const std::string_view digits = before(text, ".");
    const bool has_point = digits.size() < text.size();
    if (trim(after(text, "."), "0").empty()) {
        const auto integer = digits.starts_with('-') ? parse_whole_text<std::int64_t>(digits)
                                                     : parse_whole_text<std::uint64_t>(digits);
        if (integer) {
            return WrittenNumber{*integer, !has_point};
        }
    }
    const bool too_long = text.find_first_not_of("-0123456789") == std::string_view::npos;
    const auto real = too_long ? std::nullopt : parse_whole_text<double>(text);
    return real ? std::optional(WrittenNumber{*real}) : std::nullopt;
}

bool starts_like_number(std::string_view field) {
    const std::string_view rest = trim(field, "+-.[(");
    return (!rest.empty() && is_digit(rest.front())) || parse_number(field);
}

/// Collects the values, and throws NumberTextError for a field that is not a number.
class ValueList {
public:
    void add(std::string_view field, std::int64_t line) {
        const auto number = parse_number(field);
        if (!number) {
            throw NumberTextError{field == "..." ? Kind::Abridged : Kind::NotANumber, line,
                                  std::string(field)};
        }
        numbers_.values.push_back(number->value);
        as_integer_.push_back(number->as_integer);
    }

    NumberText finish(Shape shape) {
        if (numbers_.values.empty()) {
            throw NumberTextError{};
        }
        const auto width = static_cast<std::size_t>(shape.back());
        numbers_.integer_columns.assign(width, true);
        for (std::size_t i = 0; i < as_integer_.size(); ++i) {
            if (!as_integer_[i]) {
                numbers_.integer_columns[i % width] = false;
            }
        }
        numbers_.shape = std::move(shape);
        return std::move(numbers_);
    }

private:
    NumberText numbers_;
    std::vector<bool> as_integer_;
};

/// Reads nested brackets, in which commas, blanks and line breaks all separate values.
class BracketReader {
public:
    void read(const Line& line) {
        for (std::string_view rest = line.text; !rest.empty();) {
            const std::size_t length = std::min(rest.find_first_of("[], \t"), rest.size());
            if (length > 0) {
                add_value(rest.substr(0, length), line);
            } else if (rest.front() == '[') {
                open(line);
            } else if (rest.front() == ']') {
                close(line);
            }
            rest.remove_prefix(std::max<std::size_t>(length, 1));
        }
    }

    NumberText finish(const Line& last) {
        require_even(counts_.size() == 1, last);
        if (counts_.front() > 1) { // Several arrays were printed one after the other.
            shape_.insert(shape_.begin(), counts_.front());
        }
        return values_.finish(shape_);
    }

private:
    static void require_even(bool even, const Line& line) {
        if (!even) {
            throw NumberTextError{Kind::Uneven, line.number, std::string(line.text)};
        }
    }

    void add_value(std::string_view field, const Line& line) {
        values_.add(field, line.number);
        require_even(counts_.size() > 1 && counts_.size() - 1 == shape_.size(), line);
        has_values_ = true;
        ++counts_.back();
    }

    void open(const Line& line) {
        constexpr std::size_t rank_limit = 63;
        ++counts_.back();
        counts_.push_back(0);
        if (counts_.size() - 1 > shape_.size()) {
            require_even(!has_values_ && shape_.size() < rank_limit, line);
            shape_.push_back(-1);
        }
    }

    void close(const Line& line) {
        require_even(counts_.size() > 1, line);
        std::int64_t& size = shape_[counts_.size() - 2];
        require_even(size < 0 || size == counts_.back(), line);
        size = counts_.back();
        counts_.pop_back();
    }

    ValueList values_;
    Shape counts_{0}; ///< Counts the items so far at the top level and in each open bracket.
    Shape shape_;     ///< An axis has -1 until its first bracket closes.
    bool has_values_ = false;
};

NumberText read_brackets(const std::vector<Line>& lines) {
    // Python's repr() puts the array into a call, with its type and device as arguments.
    static const RE2 call(R"(^\s*(?:\w+\.)?(?:array|tensor)\(|\b[a-z_]+=.*$|\)\s*$)");
    static const RE2 scalar_call(R"(np\.\w+\(([^()]*)\))");
    BracketReader reader;
    for (const auto& line : lines) {
        std::string text(line.text);
        RE2::GlobalReplace(&text, scalar_call, R"(\1)");
        RE2::GlobalReplace(&text, call, "");
        reader.read({line.number, text});
    }
    return reader.finish(lines.back());
}

/// The last row decides, as a title may hold any character. A space stands for any run of blanks.
char delimiter_of(std::string_view row) {
    std::string unquoted;
    bool quoted = false;
    for (const char c : row) {
        quoted = quoted != (c == '"');
        unquoted.append(quoted ? 0 : 1, c);
    }
    for (const char delimiter : {';', '|', '\t', ','}) {
        if (contains(unquoted, delimiter)) {
            return delimiter;
        }
    }
    return ' ';
}

Strings split_row(std::string_view row, char delimiter) {
    Strings fields(1);
    bool quoted = false;
    for (const char c : row) {
        if (c == '"') {
            quoted = !quoted;
        } else if (quoted || (c != delimiter && (delimiter != ' ' || c != '\t'))) {
            fields.back() += c;
        } else if (delimiter != ' ' || !fields.back().empty()) {
            fields.emplace_back();
        }
    }
    for (auto& field : fields) {
        field = std::string(trim(field));
    }
    while (!fields.empty() && fields.back().empty()) {
        fields.pop_back();
    }
    return fields;
}

/// Decides, for the whole table, whether a comma inside a field is a decimal comma.
class DecimalCommas {
public:
    std::string with_point(const std::string& field, std::int64_t line) {
        static const RE2 thousands(R"([-+]?[1-9]\d{0,2},\d{3})");
        has_points_ = has_points_ || has_text(field, ".");
        if (!has_text(field, ",")) {
            return field;
        }
        first_ = first_.value_or(NumberTextError{Kind::Ambiguous, line, field});
        certain_ = certain_ || !RE2::FullMatch(field, thousands);
        const std::string number = replace_all(field, ",", ".");
        return parse_number(number) ? number : field;
    }

    void require_certain() const {
        if (first_ && (!certain_ || has_points_)) {
            throw NumberTextError(*first_);
        }
    }

private:
    std::optional<NumberTextError> first_;
    bool certain_ = false; ///< True once a comma appears where a thousands separator cannot.
    bool has_points_ = false;
};

/// True if a row such as "0,05" is more likely one number with a decimal comma than two integers.
bool may_be_one_number(const Line& row, const Strings& header) {
    static const RE2 pair(R"(\s*[-+]?\d+,(\d+)(?:[eE][-+]?\d+)?\s*)");
    std::string second;
    return RE2::FullMatch({row.text.data(), row.text.size()}, pair, &second) &&
           (header.size() == 1 || (second.size() > 1 && second.starts_with('0')));
}

NumberText read_table(const std::vector<Line>& lines) {
    const char delimiter = delimiter_of(lines.back().text);
    ValueList values;
    DecimalCommas commas;
    Strings header;
    Shape shape{0, 0};
    for (const auto& line : lines) {
        Strings fields = split_row(line.text, delimiter);
        // pandas leaves the header of its index empty, and may number the columns.
        const bool index_header = fields.size() > 1 && fields[0].empty() && fields[1] == "0";
        if (shape[0] == 0 && (index_header || std::ranges::none_of(fields, starts_like_number))) {
            header = std::move(fields);
            continue;
        }
        if (delimiter == ',' && may_be_one_number(line, header)) {
            throw NumberTextError{Kind::Ambiguous, line.number, std::string(line.text)};
        }
        if (header.size() > 1 && header[0].empty() && fields.size() > 1 &&
            fields[0] == std::to_string(shape[0])) {
            fields.erase(fields.begin());
        }
        for (const auto& field : fields) {
            values.add(commas.with_point(field, line.number), line.number);
        }
        if (shape[0] > 0 && std::ssize(fields) != shape[1]) {
            throw NumberTextError{Kind::Uneven, line.number, std::string(line.text)};
        }
        shape = {shape[0] + 1, std::ssize(fields)};
    }
    commas.require_certain();
    return values.finish(shape);
}

/// Returns the lines that have content. Excel may start a file with "sep=;".
std::vector<Line> content_lines(std::string_view text) {
    std::vector<Line> lines;
    for (std::int64_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        const std::string_view line = text.substr(0, end);
        const std::string_view content = trim(line, " \t,;\"\x1A");
        if (!content.empty() && !content.starts_with('#') && !line.starts_with("sep=")) {
            lines.push_back({number, line});
        }
        text.remove_prefix(text.substr(end).starts_with("\r\n") ? end + 2
                                                                : std::min(end + 1, text.size()));
    }
    return lines;
}

} // namespace

Result<NumberText, NumberTextError> parse_number_text(std::string_view utf8) {
    static const RE2 opening(R"(\s*(?:(?:\w+\.)?(?:array|tensor)\()?\[.*)");
    std::string text(utf8);
    for (const auto& [typographic, plain] : {std::pair("，", ","), std::pair("；", ";"),
                                             std::pair("\u2212", "-"), std::pair("\u00A0", " ")}) {
        text = replace_all(std::move(text), typographic, plain);
    }
    const std::vector<Line> lines = content_lines(text);
    if (lines.empty()) {
        return NumberTextError{};
    }
    const std::string_view first = lines.front().text;
    try {
        return RE2::FullMatch({first.data(), first.size()}, opening) ? read_brackets(lines)
                                                                     : read_table(lines);
    } catch (const NumberTextError& error) {
        return error;
    }
}

} // namespace cudoctor
