#pragma once

#include <map>
#include <string>

#include "api/target.hpp"

namespace cudoctor::mcp {

/// The server's options apply to every call.
struct ToolContext {
    const api::Session* session = nullptr;
    CollectOptions options;
    Language language = Language::English;
};

/// A text parameter has one entry.
using Arguments = std::map<std::string, Strings>;

/// Runs a tool of data/mcp-tools.toml with valid arguments, and returns a short JSON object.
Result<std::string> call_tool(const ToolContext& context, const std::string& name,
                              const Arguments& arguments);

} // namespace cudoctor::mcp
