// Reads the dependencies of PEP 621, with the sources of uv and of poetry.
#include "base/credentials.hpp"
#include "base/lists.hpp"
#include "collect/pins/pins.hpp"

namespace cudoctor {
namespace {

/// A key may hold one table or a list of them.
std::vector<DataNode> tables_of(const DataNode& node) {
    return node.kind == DataNode::Kind::List ? node.children : std::vector{node};
}

std::string address_of(const std::vector<DataNode>& indexes, const std::string& name) {
    const DataNode* const index =
        find_first(indexes, [&](const DataNode& one) { return one.text("name") == name; });
    const std::string url = index != nullptr ? hide_credentials(index->text("url")) : "";
    return url.empty() && !name.empty() ? "https://pypi.org/simple" : url;
}

/// poetry's ^1.2.3 allows all up to 2, ^0.2 all up to 0.3, and ~1.2.3 all up to 1.3.
std::string poetry_specifiers(const std::string& text) {
    Strings clauses;
    for (const auto& clause : split_words(has_text(text, "|") ? "" : text, ",")) {
        const std::string written(trim(clause));
        const Version version = Version::parse(trim(written, "^~ "));
        if (written.starts_with('^') || (written.starts_with('~') && !written.starts_with("~="))) {
            const bool keeps_minor =
                version.size() > 1 && (written.starts_with('~') || version.major() == 0);
            const Version end = keeps_minor ? Version{version.major(), version.minor() + 1}
                                            : Version{version.major() + 1};
            clauses.push_back(">=" + version.text() + ",<" + end.text());
        } else if (written != "*" && !written.empty()) {
            clauses.push_back(is_digit(written.front()) ? "==" + written : written);
        }
    }
    return join(clauses, ",");
}

void add_indexes(PinList& list, const DataNode& tool) {
    for (const auto& index : tool["uv"].rows("index")) {
        if (!index.flag("explicit")) {
            list.indexes.push_back(hide_credentials(index.text("url")));
            list.takes_first_index = true;
            list.uses_pypi = list.uses_pypi && !index.flag("default");
        }
    }
    for (const auto& source : tool["poetry"].rows("source")) {
        const std::string& priority = source.text("priority");
        if (priority != "explicit" && priority != "supplemental") {
            list.indexes.push_back(address_of({source}, source.text("name")));
            list.uses_pypi = false;
        }
    }
}

/// Gives the last pin the source that uv or poetry names for its package.
void add_source(PinReader& reader, const DataNode& tool) {
    Pin& pin = reader.list().pins.back();
    for (const auto* table : {&tool["uv"]["sources"], &tool["poetry"]["dependencies"]}) {
        const DataNode* const entry = find_first(table->children, [&](const DataNode& one) {
            return normal_package_name(one.key) == pin.dependency.package;
        });
        for (const auto& source : entry != nullptr ? tables_of(*entry) : std::vector<DataNode>()) {
            if (source.text("extra").empty() && source.text("group").empty() &&
                reader.holds(source.text("marker") + source.text("markers")).value_or(false)) {
                pin.index = address_of(tool["uv"].rows("index"), source.text("index")) +
                            address_of(tool["poetry"].rows("source"), source.text("source"));
                pin.url +=
                    hide_credentials(source.text("url") + source.text("git") + source.text("path"));
                return;
            }
        }
    }
}

/// Rewrites poetry's own table of dependencies in the form of PEP 508.
std::vector<DataNode> poetry_requirements(PinReader& reader, const DataNode& table) {
    std::vector<DataNode> requirements;
    reader.ask_for_python({"python", poetry_specifiers(table.text("python"))});
    for (const auto& entry : table.children) {
        for (const auto& form :
             entry.key == "python" ? std::vector<DataNode>() : tables_of(entry)) {
            const Strings extras = form.texts("extras");
            const std::string marker = form.text("platform").empty()
                                           ? form.text("markers")
                                           : "sys_platform == '" + form.text("platform") + "'";
            if (!form.flag("optional")) {
                requirements.push_back(
                    {.value = entry.key + (extras.empty() ? "" : "[" + join(extras, ",") + "]") +
                              poetry_specifiers(form.value + form.text("version")) +
                              (marker.empty() ? "" : "; " + marker),
                     .line = form.line});
            }
        }
    }
    return requirements;
}

} // namespace

Result<void> read_pyproject(PinReader& reader, const std::string& path, const DataNode& root) {
    const DataNode& project = root["project"];
    const DataNode& tool = root["tool"];
    if (project.children.empty() && tool["poetry"].children.empty()) {
        return Message("pins.no-project").with("path", path);
    }
    PinList& list = reader.list();
    reader.ask_for_python({"python", project.text("requires-python")});
    add_indexes(list, tool);
    std::vector<DataNode> requirements = project.rows("dependencies");
    if (requirements.empty()) {
        requirements = poetry_requirements(reader, tool["poetry"]["dependencies"]);
    }
    const std::size_t own = requirements.size();
    append(requirements, tool["uv"].rows("constraint-dependencies"));
    for (std::size_t i = 0; i < requirements.size(); ++i) {
        const std::size_t before = list.pins.size();
        if (auto done = reader.add_requirement(
                requirements[i].value,
                {.place = reader.place_of(path, requirements[i].line), .is_constraint = i >= own});
            !done) {
            return done;
        }
        if (list.pins.size() > before) {
            add_source(reader, tool);
        }
    }
    for (const auto* groups : {&project["optional-dependencies"], &root["dependency-groups"]}) {
        for (const auto& group : groups->children) {
            list.unread.push_back("[" + group.key + "]");
        }
    }
    append(list.unread, contains(project.texts("dynamic"), "dependencies") && own == 0
                            ? Strings{"dynamic"}
                            : Strings());
    return {};
}

} // namespace cudoctor
