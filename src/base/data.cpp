#include "base/data.hpp"

#include <map>
#include <stdexcept>

// toml++ asserts things that a malformed table header breaks, just before it reports that error.
// With NDEBUG it has the compiler assume them, so both forms are turned off.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true) // NOLINT(cppcoreguidelines-macro-usage)
#include <toml++/toml.h>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

std::map<std::string, std::string, std::less<>>& replacements() {
    static std::map<std::string, std::string, std::less<>> by_name;
    return by_name;
}

DataNode convert(std::string_view key, const toml::node& source) {
    DataNode node{.key = std::string(key), .line = source.source().begin.line};
    if (const auto* table = source.as_table()) {
        node.kind = DataNode::Kind::Table;
        for (const auto& [name, child] : *table) {
            node.children.push_back(convert(name.str(), child));
        }
    } else if (const auto* array = source.as_array()) {
        node.kind = DataNode::Kind::List;
        for (const auto& child : *array) {
            node.children.push_back(convert({}, child));
        }
    } else if (const auto* number = source.as_integer()) {
        node.kind = DataNode::Kind::Integer;
        node.value = std::to_string(number->get());
    } else if (const auto* flag = source.as_boolean()) {
        node.kind = DataNode::Kind::Boolean;
        node.value = flag->get() ? "true" : "false";
    } else if (const auto* text = source.as_string()) {
        node.kind = DataNode::Kind::Text;
        node.value = text->get();
    }
    return node;
}

} // namespace

const DataNode& DataNode::operator[](std::string_view name) const {
    static const DataNode absent;
    const auto* child = find_first(children, [&](const DataNode& c) { return c.key == name; });
    return child != nullptr ? *child : absent;
}

Strings DataNode::texts(std::string_view name) const {
    return read_rows(rows(name), [](const DataNode& child) { return child.value; });
}

int DataNode::number(std::string_view name) const {
    return static_cast<int>(parse_integer(text(name)).value_or(0));
}

Result<void, std::string> replace_data(std::string_view name, std::string content) {
    try {
        static_cast<void>(toml::parse(content, name));
    } catch (const toml::parse_error& error) {
        return std::to_string(error.source().begin.line).append(": ").append(error.description());
    }
    replacements()[std::string(name)] = std::move(content);
    return {};
}

std::string_view embedded_file(std::string_view name) {
    if (const auto replaced = replacements().find(name); replaced != replacements().end()) {
        return replaced->second;
    }
    for (const auto& file : embedded_data()) {
        if (file.name == name) {
            return file.content;
        }
    }
    throw std::logic_error("no embedded data file " + std::string(name));
}

Result<DataNode, std::int64_t> read_toml(std::string_view text) {
    try {
        return convert({}, toml::parse(text));
    } catch (const toml::parse_error& error) {
        return std::int64_t{error.source().begin.line};
    }
}

DataNode parse_toml(std::string_view text) { return read_toml(text).value_or({}); }

DataNode load_data(std::string_view name) {
    return convert({}, toml::parse(embedded_file(name), name));
}

} // namespace cudoctor
