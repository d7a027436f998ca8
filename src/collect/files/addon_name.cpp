#include "collect/files/addon_name.hpp"

#include <re2/re2.h>

namespace cudoctor {
namespace {

/// Puts the dots back into 28, 280, 113, 1131 or 2100. The digits 210 may mean 2.1.0 or 2.10, but
/// 2.1 has no build for CUDA 12.6 or later, and PyG's "pt" never has a third part.
Version undotted(const std::string& digits, bool has_no_patch, const Version& cuda) {
    const auto number = [&](std::size_t start, std::size_t count) {
        return Version::parse(digits.substr(start, count)).major();
    };
    if (digits.size() == 4) {
        return {number(0, 1), number(1, 2), number(3, 1)};
    }
    const bool long_minor = digits.size() == 3 && digits[1] == '1' &&
                            (has_no_patch || digits[0] == '1' || cuda >= Version{12, 6});
    if (digits.size() == 2 || long_minor) {
        return {number(0, 1), number(1, 2)};
    }
    return digits.size() == 3 ? Version{number(0, 1), number(1, 1), number(2, 1)} : Version();
}

Version cuda_in(const std::string& suffix) {
    static const RE2 form(R"(cu(?:da)?(\d\d)\.?(\d)?)");
    std::string major;
    std::string minor;
    return RE2::PartialMatch(suffix, form, &major, &minor) ? Version::parse(major + "." + minor)
                                                           : Version();
}

void read_anchor(std::string& suffix, DecodedName& name) {
    static const RE2 form(R"(((torch|pyt|pt)[._]?(\d+(?:\.\d+){0,2})(\.?andhigher)?))");
    std::string text;
    std::string word;
    std::string number;
    std::string open_ended;
    if (!RE2::PartialMatch(suffix, form, &text, &word, &number, &open_ended)) {
        return;
    }
    const Version release = has_text(number, ".") ? Version::parse(number)
                                                  : undotted(number, word == "pt", cuda_in(suffix));
    RE2::Replace(&suffix, form, "+");
    if (release.known()) {
        name.build.anchor = "torch";
        // The patch releases of one minor keep their ABI.
        name.build.anchor_release =
            open_ended.empty() ? "==" + release.first(2).text() + ".*" : ">=" + release.text();
        name.fields.push_back({text, "anchor", anchor_title(name.build)});
    }
}

void read_cxx_abi(std::string& suffix, DecodedName& name) {
    static const RE2 form(R"((cxx11[._]?abi[._]?(true|false|[01])))");
    std::string text;
    std::string value;
    if (RE2::PartialMatch(suffix, form, &text, &value)) {
        name.build.new_cxx_abi = value == "true" || value == "1";
        name.fields.push_back({text, "cxx11-abi", *name.build.new_cxx_abi ? "yes" : "no"});
        RE2::Replace(&suffix, form, "+");
    }
}

} // namespace

std::string read_addon_suffix(std::string suffix, DecodedName& name) {
    read_anchor(suffix, name);
    read_cxx_abi(suffix, name);
    static const RE2 dotted_cuda(R"(\+cu(\d\d)\.(\d)\b)");
    static const RE2 joined_cuda(R"((\+cu\d+)([a-z]))");
    RE2::Replace(&suffix, dotted_cuda, R"(+cu\1\2)");
    RE2::Replace(&suffix, joined_cuda, R"(\1+\2)");
    return suffix;
}

} // namespace cudoctor
