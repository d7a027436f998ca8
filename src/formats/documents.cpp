#include "formats/documents.hpp"

#include <yaml.h>

#include <memory>
#include <optional>

#include <nlohmann/json.hpp>

#include "formats/json_limits.hpp"

namespace cudoctor {
namespace {

using Kind = DataNode::Kind;

/// No setting that we read lies deeper.
constexpr std::size_t depth_limit = 32;

DataNode convert(const std::string& key, const nlohmann::json& json, std::size_t depth) {
    DataNode node{.key = key};
    if (json.is_string()) {
        node.kind = Kind::Text;
        node.value = json.get<std::string>();
    } else if (json.is_structured() && depth < depth_limit) {
        node.kind = json.is_object() ? Kind::Table : Kind::List;
        for (const auto& item : json.items()) {
            node.children.push_back(
                convert(json.is_object() ? item.key() : "", item.value(), depth + 1));
        }
    }
    return node;
}

/// Builds the tree from the parser's events.
class YamlTree {
public:
    bool is_too_deep() const { return open_.size() > depth_limit; }
    DataNode take() {
        auto& documents = open_.front().node.children;
        return documents.empty() ? DataNode() : std::move(documents.front());
    }

    void read(const yaml_event_t& event) {
        const auto line = static_cast<std::int64_t>(event.start_mark.line) + 1;
        if (event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT) {
            const bool is_table = event.type == YAML_MAPPING_START_EVENT;
            open_.push_back({{.line = line, .kind = is_table ? Kind::Table : Kind::List}});
        } else if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT) {
            DataNode finished = std::move(open_.back().node);
            open_.pop_back();
            add(std::move(finished));
        } else if (event.type == YAML_SCALAR_EVENT) {
            const auto& scalar = event.data.scalar;
            add({.value = {scalar.value, scalar.value + scalar.length},
                 .line = line,
                 .kind = Kind::Text});
        } else if (event.type == YAML_ALIAS_EVENT) {
            add({.line = line});
        }
    }

private:
    struct Open {
        DataNode node;
        std::optional<std::string> key; ///< A table has read this key, and waits for its value.
    };

    void add(DataNode node) {
        auto& [parent, key] = open_.back();
        if (parent.kind == Kind::Table && !key) {
            key = std::move(node.value);
            return;
        }
        node.key = std::exchange(key, std::nullopt).value_or("");
        parent.children.push_back(std::move(node));
    }

    std::vector<Open> open_{1};
};

} // namespace

DataNode parse_json(std::string_view text) {
    return is_past_json_limits(text)
               ? DataNode()
               : convert("", nlohmann::json::parse(text, nullptr, false, true), 0);
}

DataNode parse_yaml(std::string_view text) { return read_yaml(text).value_or({}); }

Result<DataNode, std::int64_t> read_yaml(std::string_view text) {
    yaml_parser_t parser;
    if (text.empty() || yaml_parser_initialize(&parser) == 0) {
        return DataNode();
    }
    const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> owner(&parser,
                                                                         yaml_parser_delete);
    const std::vector<unsigned char> bytes(text.begin(), text.end());
    yaml_parser_set_input_string(&parser, bytes.data(), bytes.size());
    YamlTree tree;
    for (bool ended = false; !ended;) {
        yaml_event_t event;
        if (tree.is_too_deep() || yaml_parser_parse(&parser, &event) == 0) {
            return static_cast<std::int64_t>(parser.problem_mark.line) + 1;
        }
        tree.read(event);
        ended = event.type == YAML_DOCUMENT_END_EVENT || event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    return tree.take();
}

} // namespace cudoctor
