// https://packaging.python.org/en/latest/specifications/dependency-specifiers/
#include "formats/python/dependency.hpp"

#include <algorithm>
#include <set>

#include "formats/python/package_version.hpp"

namespace cudoctor {
namespace {

std::vector<Specifier> clauses_of(const std::string& specifiers) {
    return parse_specifiers(specifiers).value_or(std::vector<Specifier>());
}

bool all_allow(const std::vector<Specifier>& clauses, std::string_view version) {
    return std::ranges::all_of(clauses, [&](const Specifier& c) { return c.allows(version); }) ||
           !PackageVersion::parse(version);
}

bool is_name_character(char c) { return is_alphanumeric(c) || c == '.' || c == '_' || c == '-'; }

bool is_name(std::string_view word) {
    return !word.empty() && is_alphanumeric(word.front()) && is_alphanumeric(word.back()) &&
           std::ranges::all_of(word, is_name_character);
}

bool take_extras(std::string_view& rest, Strings& extras) {
    if (!rest.starts_with('[')) {
        return true;
    }
    const std::string_view listed = trim(before(rest.substr(1), "]"));
    for (const auto& extra : listed.empty() ? Strings() : split(listed, ',')) {
        extras.emplace_back(trim(extra));
    }
    const bool closed = has_text(rest, "]");
    rest = trim(after(rest, "]"));
    return closed && std::ranges::all_of(extras, is_name);
}

bool take_specifiers(std::string_view& rest, std::string& specifiers) {
    std::string_view text = trim(before(rest, ";"));
    rest.remove_prefix(before(rest, ";").size());
    if (text.starts_with('(') && text.ends_with(')')) {
        text = trim(text.substr(1, text.size() - 2));
    }
    specifiers = join(split_words(text), "");
    return parse_specifiers(text) && !specifiers.starts_with(',') && !has_text(specifiers, ",,");
}

} // namespace

std::string normal_package_name(std::string_view name) {
    return join(split_words(lower(name), "-_."), "-");
}

std::string Dependency::pin() const {
    for (const auto& clause : clauses_of(specifiers)) {
        if (clause.comparison == "==" && !clause.text.ends_with('*')) {
            return clause.text;
        }
    }
    return {};
}

Version Dependency::floor() const {
    for (const auto& [comparison, text, version] : clauses_of(specifiers)) {
        if (comparison == "==" || comparison == ">=" || comparison == "~=") {
            return Version::parse(text);
        }
    }
    return {};
}

bool Dependency::allows(std::string_view version) const {
    return all_allow(clauses_of(specifiers), version);
}

bool Dependency::allows_any_build_of(std::string_view version) const {
    std::vector<Specifier> clauses = clauses_of(specifiers);
    for (auto& clause : clauses) {
        clause.version.local.clear();
    }
    return all_allow(clauses, version);
}

bool Dependency::overlaps(const Dependency& other) const {
    // If two ranges overlap, they do so at or just above the lower bound of one of them.
    const std::vector<Specifier> clauses = clauses_of(specifiers + "," + other.specifiers);
    return all_allow(clauses, "0") || std::ranges::any_of(clauses, [&](const Specifier& clause) {
               const Version release = Version::parse(clause.text);
               return all_allow(clauses, before(clause.text, ".*")) ||
                      (release.known() && all_allow(clauses, release.text() + ".0.0.0.1"));
           });
}

Dependency Dependency::parse(std::string_view text) {
    return DependencyLine::parse(text).value().dependency;
}

std::optional<DependencyLine> DependencyLine::parse(std::string_view text) {
    text = trim(text);
    const std::string_view name(text.begin(), std::ranges::find_if_not(text, is_name_character));
    std::string_view rest = trim(text.substr(name.size()));
    DependencyLine line{{normal_package_name(name)}};
    bool valid = is_name(name) && take_extras(rest, line.extras);
    if (rest.starts_with('@')) {
        rest = trim(rest.substr(1));
        line.url = rest.substr(0, rest.find_first_of(" \t"));
        rest = trim(rest.substr(line.url.size()));
        valid = valid && !line.url.empty();
    } else {
        valid = take_specifiers(rest, line.dependency.specifiers) && valid;
    }
    if (!rest.empty()) {
        line.marker = trim(rest.substr(1));
        valid = valid && rest.starts_with(';') && evaluate_marker(line.marker, {}).has_value();
    }
    return valid ? std::optional(std::move(line)) : std::nullopt;
}

std::vector<Dependency> parse_dependencies(std::string_view metadata,
                                           const MarkerSubject& subject) {
    constexpr std::string_view field = "Requires-Dist:";
    MarkerSubject plain = subject;
    plain.extra.clear();
    std::vector<Dependency> dependencies;
    for (; !metadata.empty(); metadata = after(metadata, "\n")) {
        // Most lines are for extras, and parsing them would take most of the time.
        const std::string_view marker = after(before(metadata, "\n"), ";");
        const bool is_for_extra = has_text(marker, "extra ==") && !has_text(marker, " or ");
        auto line = metadata.starts_with(field) && !(is_for_extra && subject.extra.empty())
                        ? DependencyLine::parse(before(metadata, "\n").substr(field.size()))
                        : std::nullopt;
        const auto holds = [&](const MarkerSubject& asked) {
            return line->marker.empty() || evaluate_marker(line->marker, asked).value_or(false);
        };
        if (line && holds(subject) && (subject.extra.empty() || !holds(plain))) {
            dependencies.push_back(std::move(line->dependency));
        }
    }
    return dependencies;
}

Strings names_in_extras(std::string_view metadata) {
    constexpr std::string_view field = "\nRequires-Dist:";
    std::set<std::string> names;
    for (metadata = after(metadata, field); !metadata.empty(); metadata = after(metadata, field)) {
        if (const std::string_view line = trim(before(metadata, "\n"));
            has_text(after(line, ";"), "extra")) {
            names.insert(normal_package_name(
                {line.begin(), std::ranges::find_if_not(line, is_name_character)}));
        }
    }
    return {names.begin(), names.end()};
}

} // namespace cudoctor
