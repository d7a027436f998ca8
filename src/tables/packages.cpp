#include "tables/packages.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/lists.hpp"

namespace cudoctor {
namespace {

const DataNode& data() {
    static const DataNode file = load_data("packages.toml");
    return file;
}

struct Clause {
    std::string comparison;
    std::string version;
};

std::vector<Clause> clauses_of(const std::string& specifiers) {
    std::vector<Clause> clauses;
    for (const auto& text : split_words(replace_all(specifiers, " ", ""), ",()")) {
        const std::size_t length = std::min(text.find_first_not_of("<>=!~"), text.size());
        clauses.push_back({text.substr(0, length), text.substr(length)});
    }
    return clauses;
}

bool satisfies(const Version& version, const Clause& clause) {
    const Version bound = Version::parse(clause.version);
    const std::string& comparison = clause.comparison;
    const Version compared = clause.version.ends_with('*') ? version.first(bound.size()) : version;
    if (!bound.known()) {
        return true;
    }
    if (comparison == "~=") {
        return version >= bound && version.first(bound.size() - 1) == bound.first(bound.size() - 1);
    }
    if (compared == bound) {
        return has_text(comparison, "=") && comparison != "!=";
    }
    return comparison == "!=" || has_text(comparison, compared < bound ? "<" : ">");
}

} // namespace

std::string normal_package_name(std::string_view name) {
    return join(split_words(lower(name), "-_."), "-");
}

std::string Requirement::pin() const {
    for (const auto& [comparison, version] : clauses_of(specifiers)) {
        if (comparison == "==" && !version.ends_with('*')) {
            return version;
        }
    }
    return {};
}

Version Requirement::floor() const {
    for (const auto& [comparison, version] : clauses_of(specifiers)) {
        if (comparison == "==" || comparison == ">=" || comparison == "~=") {
            return Version::parse(version);
        }
    }
    return {};
}

bool Requirement::allows(std::string_view version) const {
    const Version release = Version::parse(version);
    return !release.known() || std::ranges::all_of(clauses_of(specifiers), [&](const Clause& c) {
        return satisfies(release, c);
    });
}

bool Requirement::overlaps(const Requirement& other) const {
    // If two ranges meet, they do so at or just above one's lower end.
    Strings trials{"0"};
    for (const auto& clause : clauses_of(specifiers + "," + other.specifiers)) {
        const std::string bound = Version::parse(clause.version).text();
        trials.insert(trials.end(), {bound, bound + ".0.0.0.1"});
    }
    return std::ranges::any_of(trials, [&](const std::string& version) {
        return Version::parse(version).known() && allows(version) && other.allows(version);
    });
}

bool Requirement::is_valid() const {
    return std::ranges::all_of(clauses_of(specifiers), [](const Clause& clause) {
        return contains(Strings{"==", "!=", "<", "<=", ">", ">=", "~="}, clause.comparison) &&
               Version::parse(clause.version).known();
    });
}

Requirement Requirement::parse(std::string_view text) {
    const std::size_t end = std::min(text.find_first_of("<>=!~"), text.size());
    return {normal_package_name(trim(before(text.substr(0, end), "["))),
            replace_all(std::string(text.substr(end)), " ", "")};
}

const std::vector<Companion>& companions() {
    static const std::vector<Companion> all = [] {
        std::vector<Companion> rows;
        for (const auto& row : data()["companions"].rows("rows")) {
            for (const auto& variant : row.rows("each").empty() ? Strings{""} : row.texts("each")) {
                rows.push_back({replace_all(row.text("package"), "{}", variant),
                                replace_all(row.text("anchor"), "{}", variant),
                                row.flag("same_version"), row.version("free_from"),
                                row.version("first_anchor"), row.version("any_minor_from")});
            }
        }
        return rows;
    }();
    return all;
}

const std::vector<NumpyLimit>& numpy_limits() {
    static const std::vector<NumpyLimit> all = [] {
        std::vector<NumpyLimit> rows;
        for (const auto& row : data()["numpy"].rows("rows")) {
            for (const auto& package : row.texts("packages")) {
                rows.push_back({package, row.version("before"), row.flag("fails_to_import")});
            }
        }
        return rows;
    }();
    return all;
}

Strings compiling_packages() { return data()["compiling"].texts("packages"); }

std::vector<std::pair<std::string, std::string>> model_downloading_packages() {
    std::vector<std::pair<std::string, std::string>> packages;
    for (const auto& row : data()["model_folders"].rows("rows")) {
        packages.emplace_back(row.text("package"), row.text("variable"));
    }
    return packages;
}

const std::vector<Conflict>& package_conflicts() {
    static const std::vector<Conflict> conflicts = [] {
        std::vector<Conflict> rows;
        for (const auto& row : data().rows("conflict")) {
            rows.push_back({row.texts("packages"), row.flag("same_major")});
        }
        return rows;
    }();
    return conflicts;
}

Strings cuda_variable_names() { return data()["variables"].texts("names"); }

} // namespace cudoctor
