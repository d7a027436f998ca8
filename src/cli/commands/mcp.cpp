#include "cli/command.hpp"
#include "mcp/server.hpp"
#include "os/stream.hpp"

namespace cudoctor {
namespace {

class McpCommand final : public Subcommand {
public:
    Words words() const override { return Words::Many; }

    Result<ExitStatus> run(Invocation& call) override {
        if (!call.words.empty()) {
            return Message("mcp.no-words");
        }
        const api::Session quiet{call.session.host};
        mcp::Server server({&quiet, call.collect, call.language()},
                           [](std::string_view line) { write_text(Stream::Output, line); });
        // Whether the client closes the stream or breaks it, there is nobody left to answer.
        static_cast<void>(read_standard_input([&](std::string_view bytes) {
            server.feed(bytes);
            return true;
        }));
        server.finish();
        call.is_finished = true;
        return ExitStatus::Healthy;
    }
};

} // namespace

std::unique_ptr<Subcommand> make_mcp_command() { return std::make_unique<McpCommand>(); }

} // namespace cudoctor
