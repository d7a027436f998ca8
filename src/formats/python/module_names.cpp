#include "formats/python/module_names.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/python/source_lines.hpp"

namespace cudoctor {

bool is_binary_name(std::string_view file_name, Os os) {
    if (os == Os::Windows) {
        return file_name.ends_with(".pyd") || file_name.ends_with(".dll") ||
               file_name.ends_with(".DLL");
    }
    return file_name.ends_with(".so") ||
           (has_text(file_name, ".so.") && is_digit(file_name.back()));
}

std::optional<Version> python_of_module_file(std::string_view file_name, Os os) {
    const bool windows = os == Os::Windows;
    const std::string_view suffix = after(file_name, ".");
    if (suffix == (windows ? "pyd" : "so") || (!windows && suffix == "abi3.so")) {
        return Version();
    }
    const std::string_view start = windows ? "cp3" : "cpython-3";
    const Version minor = Version::parse(after(before(suffix, "."), start));
    if (!suffix.starts_with(start) || !minor.known() ||
        after(suffix, ".") != (windows ? "pyd" : "so") || has_text(suffix, "darwin")) {
        return std::nullopt;
    }
    return Version{3, minor.major()};
}

bool is_module_name(std::string_view name) {
    return !name.empty() && !is_digit(name.front()) &&
           std::ranges::all_of(name, is_identifier_character);
}

} // namespace cudoctor
