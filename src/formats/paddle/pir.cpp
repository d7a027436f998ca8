// Paddle 3's .json graph uses the keys of paddle/fluid/pir/serialize_deserialize/include/schema.h.
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "formats/json_limits.hpp"
#include "formats/paddle/paddle_model.hpp"
#include "formats/reader.hpp"

namespace cudoctor {
namespace {

using Node = nlohmann::json;

const Node& nothing() {
    static const Node null;
    return null;
}

const Node& member(const Node& node, const char* key) {
    const auto found = node.find(key);
    return found == node.end() ? nothing() : *found;
}

const Node& item(const Node& node, std::size_t index) {
    return node.is_array() && index < node.size() ? node[index] : nothing();
}

std::string text_of(const Node& node) { return node.is_string() ? node.get<std::string>() : ""; }

const Node& attribute(const Node& attributes, std::string_view name) {
    for (const auto& entry : attributes) {
        if (text_of(member(entry, "N")) == name) {
            return member(member(entry, "AT"), "D");
        }
    }
    return nothing();
}

std::string type_name(const std::string& code) {
    static const std::map<std::string, std::string, std::less<>> names{
        {"bool", "bool"},   {"i8", "int8"},     {"ui8", "uint8"},     {"i16", "int16"},
        {"i32", "int32"},   {"i64", "int64"},   {"f16", "float16"},   {"bf16", "bfloat16"},
        {"f32", "float32"}, {"f64", "float64"}, {"c64", "complex64"}, {"c128", "complex128"}};
    const auto found = names.find(after(code, "t_"));
    return found == names.end() ? "" : found->second;
}

TensorSpec tensor_of(std::string name, const Node& result) {
    TensorSpec tensor{std::move(name)};
    const Node& type = member(result, "TT");
    if (text_of(member(type, "#")) == "0.t_dtensor") {
        const Node& parts = member(type, "D");
        tensor.type = type_name(text_of(member(item(parts, 0), "#")));
        for (const auto& extent : item(parts, 1)) {
            require(extent.is_number_integer());
            tensor.shape.push_back(extent.get<std::int64_t>());
        }
    }
    return tensor;
}

/// Returns the name that Paddle prints, without the prefix "pd_op." that most operators have.
std::string operator_name(const std::string& code) {
    static const std::map<std::string, std::string, std::less<>> dialects{
        {"0", "builtin."}, {"1", ""}, {"2", "cf."}, {"3", "custom_op."}, {"4", "pd_dist."}};
    if (code == "p") {
        return "builtin.parameter";
    }
    const auto dialect = dialects.find(before(code, "."));
    return dialect == dialects.end() ? code : dialect->second + std::string(after(code, "."));
}

void read_main_block(const Node& block, ModelGraph& graph) {
    std::multimap<std::int64_t, TensorSpec> fetched;
    for (const auto& operation : member(block, "ops")) {
        const std::string code = text_of(member(operation, "#"));
        const Node& attributes = member(operation, "A");
        const Node& results = member(operation, "O");
        const auto named = [&](std::string_view key) {
            return tensor_of(text_of(attribute(attributes, key)), item(results, 0));
        };
        if (code == "p") {
            graph.weights.push_back(tensor_of(text_of(item(attributes, 3)), results));
        } else if (code == "0.parameter") {
            graph.weights.push_back(named("parameter_name"));
        } else if (code == "1.data" || code == "1.feed") {
            graph.inputs.push_back(named("name"));
        } else if (code == "1.fetch") {
            const Node& column = attribute(attributes, "col");
            fetched.emplace(column.is_number_integer() ? column.get<std::int64_t>() : 0,
                            named("name"));
        }
    }
    for (auto& [column, tensor] : fetched) {
        graph.outputs.push_back(std::move(tensor));
    }
}

/// Avoids recursion, because a file can nest its regions to any depth.
void count_operators(const Node& program, ModelGraph& graph) {
    for (std::vector<const Node*> owners{&program}; !owners.empty();) {
        const Node& owner = *owners.back();
        owners.pop_back();
        for (const auto& region : member(owner, "regions")) {
            for (const auto& block : member(region, "blocks")) {
                for (const auto& operation : member(block, "ops")) {
                    ++graph.operators[operator_name(text_of(member(operation, "#")))];
                    owners.push_back(&operation);
                }
            }
        }
    }
}

} // namespace

ModelGraph parse_pir(std::string_view text) {
    require(!is_past_json_limits(text), FileError::TooLarge);
    Node document;
    try {
        document = Node::parse(text);
    } catch (const Node::parse_error& error) {
        throw FormatError(error.byte > text.size() ? FileError::Truncated : FileError::Malformed);
    } catch (const Node::exception&) { // A number is too large for a double.
        throw FormatError(FileError::Malformed);
    }
    require(text_of(member(member(document, "base_code"), "magic")) == "pir",
            FileError::WrongFormat);
    const Node& program = member(document, "program");
    const Node& block = item(member(item(member(program, "regions"), 0), "blocks"), 0);
    require(member(block, "ops").is_array());
    ModelGraph graph{.format = GraphFormat::Pir};
    read_main_block(block, graph);
    count_operators(program, graph);
    return graph;
}

} // namespace cudoctor
