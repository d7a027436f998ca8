#include "api/typed_versions.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/text.hpp"
#include "tables/gpus.hpp"

namespace cudoctor::api {
namespace {

/// Parses a dotted number with an optional prefix and suffix, which are regular expressions.
Version number_between(std::string_view typed, std::string_view prefix, std::string_view suffix) {
    const RE2 form(
        fmt::format(R"((?:{})?[-_ @=]?(\d{{1,5}}(?:\.\d{{1,5}})*)(?:{})?)", prefix, suffix));
    std::string number;
    const std::string text = lower(trim(typed));
    return !text.starts_with('-') && RE2::FullMatch(text, form, &number) ? Version::parse(number)
                                                                         : Version();
}

/// Reads the last digit of a bare number as the minor version, as in cu118 and sm_86.
Version with_last_digit_as_minor(const Version& number) {
    return {number.major() / 10, number.major() % 10};
}

bool is_between(int number, int first, int last) { return number >= first && number <= last; }

} // namespace

Version parse_typed_cuda(std::string_view typed) {
    constexpr int last_major = 20;
    Version cuda = number_between(typed, R"(cuda(?:[-_ ]?v)?|\+?cu|v)", R"(\.?x)");
    if (cuda.size() == 1 && cuda.major() > last_major) {
        cuda = with_last_digit_as_minor(cuda);
    }
    return is_between(cuda.major(), 5, last_major) && cuda.minor() < 20 ? cuda.first(2) : Version();
}

Version parse_typed_capability(std::string_view typed) {
    Version capability = number_between(typed, "sm|compute|cc", "[af]");
    if (capability.size() == 1 && capability.major() >= 20) {
        capability = with_last_digit_as_minor(capability);
    }
    return capability.size() == 2 && is_possible_capability(capability) ? capability : Version();
}

Version parse_typed_driver(std::string_view typed) {
    Version driver = number_between(typed, "r|v", R"(\.xx?)");
    int digits = driver.size() == 1 && driver.major() >= 30000 ? driver.major() : 0;
    // Windows' driver version ends with the five digits of NVIDIA's version.
    if (driver.size() == 4 && is_between(driver.part(2), 11, 19) && driver.part(3) < 10000) {
        digits = driver.part(2) % 10 * 10000 + driver.part(3);
    }
    if (digits != 0) {
        driver = Version::parse(fmt::format("{}.{:02}", digits / 100, digits % 100));
    }
    // The first driver for CUDA was 169, so a smaller number is a CUDA version such as 118.
    return is_between(driver.major(), 169, 999) && driver.size() <= 3 ? driver : Version();
}

Version parse_typed_python(std::string_view typed) {
    Version python = number_between(typed, "python|py|cp|v", R"(\.x)");
    if (const std::string digits = python.text(); python.size() == 1 && digits.size() > 1) {
        python = Version::parse(digits.substr(0, 1) + "." + digits.substr(1));
    }
    // YAML and spreadsheets turn 3.10 into 3.1, for which no framework was ever built.
    const bool exists = python.first(2) == Version{2, 7} ||
                        (python.major() == 3 && is_between(python.minor(), 4, 29));
    return exists && python.size() <= 3 ? python : Version();
}

Version parse_typed_glibc(std::string_view typed) {
    const Version glibc = number_between(replace_all(std::string(typed), "_", "."), "glibc", "");
    return glibc.size() == 2 && glibc.major() == 2 && is_between(glibc.minor(), 5, 99) ? glibc
                                                                                       : Version();
}

} // namespace cudoctor::api
