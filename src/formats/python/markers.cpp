// https://packaging.python.org/en/latest/specifications/dependency-specifiers/
#include "formats/python/markers.hpp"

#include <algorithm>
#include <array>

#include "base/lists.hpp"
#include "formats/python/dependency.hpp"
#include "formats/python/package_version.hpp"

namespace cudoctor {
namespace {

constexpr int nesting_limit = 32;

struct Operand {
    std::string variable;             ///< The name is empty for a literal.
    std::optional<std::string> value; ///< The value is nullopt if the subject does not know it.
};

std::optional<std::string> machine_name(const MarkerSubject& subject) {
    const bool windows = subject.os == Os::Windows;
    if (subject.architecture == Architecture::Arm64) {
        return windows ? "ARM64" : "aarch64";
    }
    // Windows reports the processor, which is 64-bit even under a 32-bit Python.
    if (windows || subject.architecture == Architecture::X64) {
        return windows ? "AMD64" : "x86_64";
    }
    return std::nullopt;
}

/// Returns nullopt if PEP 508 has no such variable.
std::optional<Operand> look_up(const std::string& spelling, const MarkerSubject& subject) {
    const bool windows = subject.os == Os::Windows;
    const Version& python = subject.python;
    const auto version = [&](std::size_t parts) {
        return python.known() ? std::optional(python.first(parts).text()) : std::nullopt;
    };
    const std::array<Operand, 13> variables{{{"os_name", windows ? "nt" : "posix"},
                                             {"sys_platform", windows ? "win32" : "linux"},
                                             {"platform_system", windows ? "Windows" : "Linux"},
                                             {"platform_machine", machine_name(subject)},
                                             {"platform_release"},
                                             {"platform_version"},
                                             {"platform_python_implementation", "CPython"},
                                             {"python_implementation", "CPython"},
                                             {"implementation_name", "cpython"},
                                             {"python_version", version(2)},
                                             {"python_full_version", version(3)},
                                             {"implementation_version", version(3)},
                                             {"extra", subject.extra}}};
    // PEP 345 spelled these variables with a dot.
    const bool dotted = contains(Strings{"os.name", "sys.platform", "platform.version",
                                         "platform.machine", "platform.python_implementation"},
                                 spelling);
    const auto found = std::ranges::find(
        variables, dotted ? replace_all(spelling, ".", "_") : spelling, &Operand::variable);
    return found != variables.end() ? std::optional(*found) : std::nullopt;
}

bool compare(const Operand& left, const std::string& sign, const Operand& right) {
    if (!left.value || !right.value) {
        return true;
    }
    const std::string& variable = left.variable.empty() ? right.variable : left.variable;
    const std::string one = variable == "extra" ? normal_package_name(*left.value) : *left.value;
    const std::string other =
        variable == "extra" ? normal_package_name(*right.value) : *right.value;
    if (sign.ends_with("in")) {
        return has_text(other, one) == (sign == "in");
    }
    if (const auto specifier = Specifier::parse(sign + other);
        specifier && variable.ends_with("version")) {
        return specifier->allows(one);
    }
    return sign == "!=" ? one != other : one == other && has_text(sign, "=");
}

class MarkerReader {
public:
    MarkerReader(std::string_view marker, const MarkerSubject& subject)
        : rest_(marker), subject_(&subject) {}

    std::optional<bool> evaluate() {
        const bool result = any_of(0);
        return sound_ && trim(rest_).empty() ? std::optional(result) : std::nullopt;
    }

private:
    bool take(std::string_view token) {
        rest_ = trim(rest_);
        const bool found =
            rest_.starts_with(token) && (!is_letter(token.back()) || rest_.size() == token.size() ||
                                         !is_alphanumeric(rest_[token.size()]));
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

    Operand operand() {
        for (const std::string_view quote : {"\"", "'"}) {
            if (take(quote)) {
                const std::string literal(before(rest_, quote));
                rest_.remove_prefix(literal.size());
                sound_ = take(quote) && sound_;
                return {"", literal};
            }
        }
        const auto variable = look_up(take_all("abcdefghijklmnopqrstuvwxyz_."), *subject_);
        sound_ = sound_ && variable;
        return variable.value_or(Operand());
    }

    bool comparison() {
        const Operand left = operand();
        std::string sign = take_all("<>=!~");
        if (sign.empty()) {
            sign = take("not") ? "not in" : "in";
            sound_ = take("in") && sound_;
        } else {
            sound_ = sound_ && contains(Specifier::signs, sign);
        }
        return compare(left, sign, operand());
    }

    std::string_view rest_;
    const MarkerSubject* subject_;
    bool sound_ = true;
};

} // namespace

std::optional<bool> evaluate_marker(std::string_view marker, const MarkerSubject& subject) {
    return MarkerReader(marker, subject).evaluate();
}

} // namespace cudoctor
