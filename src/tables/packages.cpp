#include "tables/packages.hpp"

#include "base/data.hpp"
#include "base/lists.hpp"

namespace cudoctor {
namespace {

const DataNode& data() {
    static const DataNode file = load_data("packages.toml");
    return file;
}

} // namespace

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

const Companion* find_companion(std::string_view package) {
    return find_first(companions(), [&](const Companion& rule) { return rule.package == package; });
}

std::vector<ModelStore> model_stores() {
    return read_rows(data()["model_folders"].rows("rows"), [](const DataNode& row) {
        return ModelStore{row.text("package"), row.text("framework"), row.text("variable")};
    });
}

std::vector<Rivalry> rivalries() {
    return read_rows(data().rows("rivalry"), [](const DataNode& row) {
        return Rivalry{row.texts("products"),
                       Message::translated(row["says"].text("en"), row["says"].text("zh"))};
    });
}

const std::vector<Conflict>& package_conflicts() {
    static const auto conflicts = read_rows(data().rows("conflict"), [](const DataNode& row) {
        return Conflict{row.texts("packages"), row.flag("same_major")};
    });
    return conflicts;
}

Strings substitutes_for(const std::string& package) {
    std::vector<Strings> groups = read_rows(
        data().rows("substitutes"), [](const DataNode& row) { return row.texts("packages"); });
    for (const auto& conflict : package_conflicts()) {
        groups.push_back(conflict.same_major ? Strings() : conflict.packages);
    }
    const Strings* const group =
        find_first(groups, [&](const Strings& names) { return contains(names, package); });
    Strings others = group != nullptr ? *group : Strings();
    std::erase(others, package);
    return others;
}

Strings cuda_variable_names() { return data()["variables"].texts("names"); }

} // namespace cudoctor
