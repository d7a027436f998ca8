#include "formats/python/conditions.hpp"

#include <array>

#include "base/text.hpp"

namespace cudoctor {
namespace {

/// Reads the rest of a test such as `sys.version_info >= (3, 8)`.
std::optional<bool> compare_version(std::string_view test, const Version& python) {
    const bool is_cut = test.starts_with("[:2]");
    test.remove_prefix(is_cut ? 4 : 0);
    const std::string_view sign = before(test, "(");
    const std::string numbers = replace_all(std::string(trim(after(test, "("), ",)")), ",", ".");
    const Version limit = Version::parse(numbers);
    if (!python.known() || !limit.known() || limit.text() != numbers || limit.size() > 2) {
        return std::nullopt;
    }
    if (sign == ">=" || sign == "<") {
        return (python >= limit) == (sign == ">=");
    }
    // A longer tuple with the same start is the greater one.
    const bool greater = is_cut && limit.size() == 2 ? python.first(2) > limit : python >= limit;
    return sign == ">" || sign == "<=" ? std::optional(greater == (sign == ">")) : std::nullopt;
}

std::optional<bool> compare_text(std::string_view test, std::string_view value) {
    const std::string_view sign = before(test, "'");
    const std::string_view other = before(after(test, "'"), "'");
    const std::string_view rest = after(after(test, "'"), "'");
    if (sign == ".startswith(" && rest == ")") {
        return value.starts_with(other);
    }
    return (sign == "==" || sign == "!=") && rest.empty()
               ? std::optional((value == other) == (sign == "=="))
               : std::nullopt;
}

std::optional<bool> evaluate_test(std::string_view test, const MarkerSubject& python) {
    const bool windows = python.os == Os::Windows;
    const std::array<std::pair<std::string_view, std::string_view>, 4> texts{
        {{"sys.platform", windows ? "win32" : "linux"},
         {"os.name", windows ? "nt" : "posix"},
         {"platform.system()", windows ? "Windows" : "Linux"},
         {"__name__", ""}}};
    for (const auto& [name, value] : texts) {
        if (test.starts_with(name) && (!value.empty() || test.ends_with("'__main__'"))) {
            return compare_text(test.substr(name.size()), value);
        }
    }
    if (test.starts_with("sys.version_info")) {
        return compare_version(after(test, "sys.version_info"), python.python);
    }
    // NumPy and the packages around it set __NUMPY_SETUP__ and the like only while they are built.
    const bool is_false = test == "TYPE_CHECKING" || test == "typing.TYPE_CHECKING" ||
                          (test.starts_with("__") && test.ends_with("_SETUP__"));
    return is_false ? std::optional(false) : std::nullopt;
}

} // namespace

std::optional<bool> evaluate_condition(std::span<const std::string_view> tokens,
                                       const MarkerSubject& python) {
    const bool negated = !tokens.empty() && tokens.front() == "not";
    std::string test;
    for (const auto token : tokens.subspan(negated ? 1 : 0)) {
        if (token == "and" || token == "or") {
            return std::nullopt;
        }
        test += token;
    }
    const auto result = evaluate_test(replace_all(std::move(test), "\"", "'"), python);
    return result ? std::optional(*result != negated) : std::nullopt;
}

} // namespace cudoctor
