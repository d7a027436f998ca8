// Reads environment.yml, whose entries read like "conda-forge::pytorch=2.5.1=cuda120*".
#include <re2/re2.h>

#include "collect/pins/pins.hpp"
#include "formats/python/package_version.hpp"

namespace cudoctor {
namespace {

/// conda's "=2.5" means any 2.5, and is exact before a build string. It also allows "2.5*".
std::string specifiers_of(std::string version, bool has_build) {
    const bool is_fuzzy =
        !version.starts_with("==") &&
        (version.starts_with('=') || (!version.empty() && is_digit(version.front())));
    if (is_fuzzy) {
        const std::string number(trim(version, "=*."));
        const bool is_exact =
            !version.ends_with('*') && (has_build || Version::parse(number).size() > 2);
        version = number.empty() ? "" : "==" + number + (is_exact ? "" : ".*");
    }
    return parse_specifiers(version) ? version : ""; // conda has forms that PEP 440 lacks.
}

std::optional<Pin> parse_entry(const DataNode& entry) {
    static const RE2 form(
        R"((?:\S+::)?([\w.-]+)\s*((?:[=<>!~]+\s*)?[\d*][^\s=\[]*(?:[,|][=<>!~]*[\d*][^\s=\[]*)*)?(?:[=\s]+([\w*.+]+))?(?:\[.*\])?)");
    std::string name;
    std::string version;
    std::string build;
    if (entry.kind != DataNode::Kind::Text ||
        !RE2::FullMatch(std::string(trim(entry.value)), form, &name, &version, &build)) {
        return std::nullopt;
    }
    return Pin{.dependency = {normal_package_name(name),
                              specifiers_of(replace_all(version, " ", ""), !build.empty())},
               .from_conda = true,
               .conda_build = build};
}

Result<void> read_pip_section(PinReader& reader, const std::string& path, const DataNode& section) {
    // The entries are one file to pip. Each keeps its line, so that an error can name it.
    std::string text;
    std::int64_t line = 1;
    for (const auto& entry : section.children) {
        for (; line < entry.line; ++line) {
            text += '\n';
        }
        text += (text.ends_with('\n') || text.empty() ? "" : "\n") + entry.value;
    }
    return read_requirements(reader, path, text);
}

} // namespace

Result<void> read_conda_environment(PinReader& reader, const std::string& path,
                                    const DataNode& root) {
    if (root["dependencies"].kind != DataNode::Kind::List) {
        return Message("pins.no-environment").with("path", path);
    }
    const DataNode* pip = nullptr;
    for (const auto& entry : root.rows("dependencies")) {
        if (entry.kind == DataNode::Kind::Table && !entry.children.empty() &&
            entry.children.front().key == "pip") {
            pip = &entry["pip"];
            continue;
        }
        auto pin = parse_entry(entry);
        if (!pin) {
            return bad_line(reader.place_of(path, entry.line), entry.value);
        }
        pin->place = reader.place_of(path, entry.line);
        if (pin->dependency.package == "python") {
            reader.ask_for_python(pin->dependency);
        } else {
            reader.list().pins.push_back(std::move(*pin));
        }
    }
    return pip != nullptr ? read_pip_section(reader, path, *pip) : Result<void>();
}

} // namespace cudoctor
