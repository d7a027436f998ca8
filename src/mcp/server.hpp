#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "mcp/tools.hpp"

namespace cudoctor::mcp {

/// Speaks the Model Context Protocol on a stream that has one JSON-RPC message on each line. No
/// message ends the server.
class Server {
public:
    /// `send` gets each answer, with its line break.
    Server(ToolContext context, std::function<void(std::string_view)> send)
        : context_(std::move(context)), send_(std::move(send)) {}

    void feed(std::string_view bytes);
    /// Answers a last message that has no line break.
    void finish() { feed("\n"); }

private:
    ToolContext context_;
    std::function<void(std::string_view)> send_;
    std::string line_;
    bool is_oversized_ = false; ///< True while the rest of a message past the limit is dropped.
};

} // namespace cudoctor::mcp
