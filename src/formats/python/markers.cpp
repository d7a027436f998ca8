// https://packaging.python.org/en/latest/specifications/dependency-specifiers/
#include "formats/python/markers.hpp"

#include <map>
#include <optional>

#include "tables/packages.hpp"

namespace cudoctor {
namespace {

constexpr int nesting_limit = 32;

class MarkerReader {
public:
    MarkerReader(std::string_view marker, const MarkerSubject& subject)
        : rest_(marker), subject_(&subject) {}

    bool holds() {
        const bool result = any_of(0);
        return result && sound_ && trim(rest_).empty();
    }

private:
    struct Operand {
        std::string variable; ///< Empty for a literal.
        std::optional<std::string> value;
    };

    bool take(std::string_view token) {
        rest_ = trim(rest_);
        const bool found = rest_.starts_with(token);
        rest_.remove_prefix(found ? token.size() : 0);
        return found;
    }

    std::string take_all(std::string_view characters) {
        rest_ = trim(rest_);
        const std::string word(rest_.substr(0, rest_.find_first_not_of(characters)));
        rest_.remove_prefix(word.size());
        return word;
    }

    bool any_of(int depth) {
        bool result = all_of(depth);
        while (sound_ && take("or")) {
            result = all_of(depth) || result;
        }
        return result;
    }

    bool all_of(int depth) {
        bool result = term(depth);
        while (sound_ && take("and")) {
            result = term(depth) && result;
        }
        return result;
    }

    bool term(int depth) {
        if (!take("(")) {
            return comparison();
        }
        const bool result = depth < nesting_limit && any_of(depth + 1);
        sound_ = take(")") && sound_;
        return result;
    }

    std::optional<std::string> value_of(const std::string& variable) const {
        const bool windows = subject_->os == Os::Windows;
        const Version& python = subject_->python;
        std::map<std::string, std::string> values{
            {"os_name", windows ? "nt" : "posix"},
            {"sys_platform", windows ? "win32" : "linux"},
            {"platform_system", windows ? "Windows" : "Linux"},
            {"platform_machine", windows ? "AMD64" : "x86_64"},
            {"platform_python_implementation", "CPython"},
            {"implementation_name", "cpython"},
            {"extra", subject_->extra}};
        if (python.known()) {
            values.insert({{"python_version", python.first(2).text()},
                           {"python_full_version", python.text()},
                           {"implementation_version", python.text()}});
        }
        const auto found = values.find(replace_all(variable, ".", "_"));
        return found != values.end() ? std::optional(found->second) : std::nullopt;
    }

    Operand operand() {
        for (const std::string_view quote : {"\"", "'"}) {
            if (take(quote)) {
                const std::string literal(before(rest_, quote));
                rest_.remove_prefix(literal.size());
                sound_ = take(quote) && sound_;
                return {"", literal};
            }
        }
        const std::string variable = take_all("abcdefghijklmnopqrstuvwxyz_.");
        sound_ = sound_ && !variable.empty();
        return {variable, value_of(variable)};
    }

    bool comparison() {
        const Operand left = operand();
        std::string sign = take_all("<>=!~");
        if (sign.empty()) {
            sign = take("not") ? "not in" : "in";
            sound_ = take("in") && sound_;
        }
        const Operand right = operand();
        if (!left.value || !right.value) {
            return true;
        }
        if (sign.ends_with("in")) {
            return has_text(*right.value, *left.value) == (sign == "in");
        }
        const std::string variable = left.variable + right.variable;
        if (variable.ends_with("version")) {
            return Requirement{"", sign + *right.value}.allows(*left.value);
        }
        const bool equal = variable == "extra" ? normal_package_name(*left.value) ==
                                                     normal_package_name(*right.value)
                                               : left.value == right.value;
        return sign == "!=" ? !equal : equal && has_text(sign, "=");
    }

    std::string_view rest_;
    const MarkerSubject* subject_;
    bool sound_ = true;
};

} // namespace

bool marker_holds(std::string_view marker, const MarkerSubject& subject) {
    return trim(marker).empty() || MarkerReader(marker, subject).holds();
}

} // namespace cudoctor
