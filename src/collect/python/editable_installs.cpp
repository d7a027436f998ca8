#include "collect/python/editable_installs.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "collect/python/packages.hpp"

namespace cudoctor {
namespace {

/// Consumes and decodes the escape at the start of `rest`, whose backslash is already removed.
std::string take_escape(std::string_view& rest) {
    const char kind = rest.front();
    rest.remove_prefix(1);
    const std::size_t digits = kind == 'u' ? 4 : 2;
    const auto number = parse_integer(rest.substr(0, digits), 16);
    if ((kind == 'u' || kind == 'x') && number && rest.size() >= digits) {
        rest.remove_prefix(digits);
        return to_utf8(std::u16string(1, static_cast<char16_t>(*number)));
    }
    return kind == '\\' || kind == '\'' || kind == '"' ? std::string{kind}
                                                       : std::string{'\\', kind};
}

} // namespace

Strings python_strings(std::string_view line) {
    Strings values;
    for (auto start = line.find_first_of("'\""); start != std::string_view::npos;
         start = line.find_first_of("'\"")) {
        const char quote = line[start];
        const bool raw = start > 0 && (line[start - 1] == 'r' || line[start - 1] == 'R');
        line.remove_prefix(start + 1);
        std::string& value = values.emplace_back();
        while (!line.empty()) {
            const char next = line.front();
            line.remove_prefix(1);
            if (next == quote) {
                break;
            }
            value += next == '\\' && !raw && !line.empty() ? take_escape(line) : std::string{next};
        }
    }
    return values;
}

std::vector<EditableModule> read_editable_finder(Collector& collector, const std::string& file) {
    const Paths paths = collector.paths();
    const std::string site = paths.parent(file);
    std::vector<EditableModule> modules;
    for (const auto& line : split_lines(collector.host().read_local_text(file).value_or(""))) {
        // Only scikit-build-core puts its finder before the one for the import path.
        const bool by_scikit_build = line.starts_with("install({");
        if (!by_scikit_build && !line.starts_with("MAPPING") &&
            !line.starts_with("F.map_module(")) {
            continue;
        }
        const Strings words = python_strings(by_scikit_build ? before(line, "}, {") : line);
        for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
            if (!has_text(words[i], ".")) {
                const std::string path = paths.absolute(words[i + 1], site);
                modules.push_back({words[i],
                                   paths.name(path) == "__init__.py" ? paths.parent(path) : path,
                                   site, by_scikit_build});
            }
        }
    }
    return modules;
}

bool is_editable(Collector& collector, const Package& package) {
    const Strings files = read_installed_files(collector, package);
    return std::ranges::any_of(files,
                               [](const std::string& file) { return file.ends_with(".pth"); }) &&
           std::ranges::none_of(
               files, [](const std::string& file) { return after(file, "/") == "__init__.py"; });
}

} // namespace cudoctor
