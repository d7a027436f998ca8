#include "tables/breaks.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/lists.hpp"

namespace cudoctor {
namespace {

const DataNode& data() {
    static const DataNode file = load_data("breaks.toml");
    return file;
}

std::vector<Dependency> dependencies_in(const DataNode& list) {
    return read_rows(list.children,
                     [](const DataNode& item) { return Dependency::parse(item.value); });
}

Message sentence_of(const DataNode& node) {
    return Message::translated(node.text("en"), node.text("zh"));
}

KnownBreak read_break(const DataNode& row) {
    const auto texts_of = [](const DataNode& list) {
        return read_rows(list.children, [](const DataNode& item) { return item.value; });
    };
    return {.packages = dependencies_in(row["packages"]),
            .with = dependencies_in(row["with"]),
            .beside = dependencies_in(row["beside"]),
            .os = parse_enum<Os>(row.text("os")),
            .unless_variable = row.text("unless_variable"),
            .unless_system_python = row.flag("unless_system_python"),
            .with_conda_package = row.flag("conda"),
            .is_certain = row.text("severity") == "error",
            .says = sentence_of(row["says"]),
            .cures = read_rows(row.rows("cures"), texts_of),
            .advice = row.rows("advice").empty() ? std::nullopt
                                                 : std::optional(sentence_of(row["advice"]))};
}

} // namespace

const std::vector<KnownBreak>& known_breaks() {
    static const auto breaks = read_rows(data().rows("break"), read_break);
    return breaks;
}

bool enforces(const std::string& package, const std::string& version,
              const std::string& dependency) {
    return std::ranges::any_of(data().rows("enforced"), [&](const DataNode& row) {
        return row.text("package") == package && contains(row.texts("requirements"), dependency) &&
               Dependency{package, row.text("releases")}.allows(version);
    });
}

const std::vector<NeededModule>& needed_modules() {
    static const auto rows = read_rows(data()["needed"].rows("rows"), [](const DataNode& row) {
        return NeededModule{dependencies_in(row["packages"]), row.text("module"),
                            row.texts("or_modules"), row.text("install")};
    });
    return rows;
}

} // namespace cudoctor
