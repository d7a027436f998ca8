// Follows https://modelcontextprotocol.io/specification/2025-11-25 and JSON-RPC 2.0.
#include "mcp/server.hpp"

#include <nlohmann/json.hpp>

#include "base/data.hpp"
#include "base/lists.hpp"
#include "formats/json_limits.hpp"

namespace cudoctor::mcp {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t message_limit = std::size_t{4} << 20U;

enum class ErrorCode : std::int16_t {
    Parse = -32700,
    InvalidRequest = -32600,
    NoSuchMethod = -32601,
    InvalidParameters = -32602,
    Internal = -32603,
};

Json failure(ErrorCode code, const std::string& message) {
    return {{"error", {{"code", static_cast<int>(code)}, {"message", message}}}};
}

const DataNode& table() {
    static const DataNode data = load_data("mcp-tools.toml");
    return data;
}

Strings parameters_of(const DataNode& tool) {
    Strings names = tool.texts("required");
    append(names, tool.texts("optional"));
    return names;
}

Json describe_tool(const DataNode& tool) {
    Json properties = Json::object();
    for (const auto& name : parameters_of(tool)) {
        const DataNode& parameter = table()["parameters"][name];
        properties[name] = {{"type", parameter.flag("list") ? "array" : "string"},
                            {"description", parameter.text("says")}};
        if (parameter.flag("list")) {
            properties[name]["items"] = {{"type", "string"}};
        }
    }
    return {{"name", tool.text("name")},
            {"description", tool.text("says")},
            {"inputSchema",
             {{"type", "object"},
              {"properties", properties},
              {"required", tool.texts("required")},
              {"additionalProperties", false}}},
            {"outputSchema",
             {{"type", "object"},
              {"properties", {{"findings", {{"type", "array"}}}}},
              {"required", Json::array({"findings"})}}},
            {"annotations", {{"readOnlyHint", true}, {"openWorldHint", false}}}};
}

Json initialize(const Json& parameters) {
    const Strings known{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"};
    const Json asked = parameters.value("protocolVersion", Json());
    const auto [name, version] = split_pair(api::name_and_version(), ' ');
    return {{"protocolVersion", asked.is_string() && contains(known, asked.get<std::string>())
                                    ? asked
                                    : Json(known.back())},
            {"capabilities", {{"tools", Json::object()}}},
            {"serverInfo", {{"name", name}, {"version", version}}},
            {"instructions", table().text("instructions")}};
}

/// Returns nothing unless the value is a text, or for a list, texts. A number counts as its text.
Strings texts_of(const Json& value, bool is_list) {
    Strings texts;
    for (const auto& item : is_list&& value.is_array() ? value : Json::array({value})) {
        if ((!item.is_string() && !item.is_number()) || item == Json("")) {
            return {};
        }
        texts.push_back(item.is_string() ? item.get<std::string>() : item.dump());
    }
    return texts;
}

Result<Arguments> read_arguments(const DataNode& tool, const Json& given) {
    Arguments arguments;
    const Strings names = parameters_of(tool);
    for (const auto& [name, value] : given.items()) {
        const Strings texts = texts_of(value, table()["parameters"][name].flag("list"));
        const bool is_unset = value.is_null() || value == Json("");
        if (!contains(names, name) || (texts.empty() && !is_unset)) {
            return Message("mcp.bad-argument").with("name", name).with("names", names);
        }
        if (!texts.empty()) {
            arguments[name] = texts;
        }
    }
    for (const auto& name : tool.texts("required")) {
        if (!arguments.contains(name)) {
            return Message("mcp.no-argument").with("name", name);
        }
    }
    return arguments;
}

/// A wrong argument is the tool's error and not the protocol's, so that the caller can read it.
Json call(const ToolContext& context, const Json& parameters) {
    const Json name = parameters.value("name", Json());
    const Json given = parameters.value("arguments", Json::object());
    const DataNode* const tool = find_first(
        table().rows("tool"), [&](const DataNode& row) { return name == row.text("name"); });
    if (tool == nullptr || (!given.is_object() && !given.is_null())) {
        return failure(ErrorCode::InvalidParameters,
                       tool == nullptr ? "Unknown tool" : "The arguments must be an object");
    }
    const auto arguments = read_arguments(*tool, given);
    const auto answer = arguments ? call_tool(context, tool->text("name"), *arguments)
                                  : Result<std::string>(arguments.error());
    Json result{{"content",
                 Json::array({{{"type", "text"},
                               {"text", answer ? *answer : answer.error().in(context.language)}}})},
                {"isError", !answer}};
    if (answer) {
        result["structuredContent"] = Json::parse(*answer);
    }
    return {{"result", result}};
}

Json dispatch(const ToolContext& context, const std::string& method, const Json& parameters) {
    if (!parameters.is_object()) {
        return failure(ErrorCode::InvalidParameters, "The params must be an object");
    }
    if (method == "initialize" || method == "ping") {
        return {{"result", method == "ping" ? Json::object() : initialize(parameters)}};
    }
    if (method == "tools/list") {
        return {{"result", {{"tools", read_rows(table().rows("tool"), describe_tool)}}}};
    }
    try {
        return method == "tools/call" ? call(context, parameters)
                                      : failure(ErrorCode::NoSuchMethod, "Method not found");
    } catch (const std::exception& error) {
        return failure(ErrorCode::Internal, error.what());
    }
}

std::string line_of(const Json& id, const Json& outcome) {
    Json reply{{"jsonrpc", "2.0"}, {"id", id}};
    reply.update(outcome);
    return reply.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

/// Returns "" for a notification or a response, which gets no answer.
std::string answer(const ToolContext& context, const std::string& line) {
    if (is_past_json_limits(line)) {
        return line_of({},
                       failure(ErrorCode::InvalidRequest, "The message is too deep or too large"));
    }
    const Json message = Json::parse(line, nullptr, false);
    if (!message.is_object()) {
        return line_of({}, message.is_discarded()
                               ? failure(ErrorCode::Parse, "Parse error")
                               : failure(ErrorCode::InvalidRequest, "A message must be an object"));
    }
    const Json id = message.value("id", Json());
    const Json method = message.value("method", Json());
    if ((method.is_string() && !message.contains("id")) ||
        (method.is_null() && (message.contains("result") || message.contains("error")))) {
        return {};
    }
    const bool has_id = id.is_string() || id.is_number();
    if (!has_id || !method.is_string() || message.value("jsonrpc", Json()) != "2.0") {
        return line_of(has_id ? id : Json(), failure(ErrorCode::InvalidRequest, "Invalid request"));
    }
    return line_of(
        id, dispatch(context, method.get<std::string>(), message.value("params", Json::object())));
}

} // namespace

void Server::feed(std::string_view bytes) {
    while (!bytes.empty()) {
        const bool ends = has_text(bytes, "\n");
        line_ += is_oversized_ ? "" : before(bytes, "\n");
        bytes = after(bytes, "\n");
        if (line_.size() > message_limit) {
            is_oversized_ = true;
            line_.clear();
            send_(line_of({},
                          failure(ErrorCode::InvalidRequest, "The message is larger than 4 MiB")));
        }
        if (ends) {
            const std::string line = std::exchange(line_, {});
            is_oversized_ = false;
            if (const std::string reply = trim(line).empty() ? "" : answer(context_, line);
                !reply.empty()) {
                send_(reply);
            }
        }
    }
}

} // namespace cudoctor::mcp
