#include "api/create.hpp"
#include "cli/command.hpp"

namespace cudoctor {
namespace {

class NewCommand final : public Subcommand {
public:
    Words words() const override { return Words::One; }

    void declare(OptionList& options) override {
        options.flag("-y,--yes", yes_);
        options.flag("--dry-run", request_.dry_run);
        options.text("--sdk", request_.sdk);
        options.text("--model", request_.model);
    }

    Result<ExitStatus> run(Invocation& call) override {
        if (starts_with_tilde(call.word())) {
            return Message("usage.tilde").with("path", call.word());
        }
        request_.folder = call.word();
        request_.language = call.language();
        return show_creation(call, api::make_project(call.session, request_));
    }

private:
    ProjectRequest request_;
    bool yes_ = false; ///< --yes is accepted and ignored, because this command never asks.
};

} // namespace

std::unique_ptr<Subcommand> make_new_command() { return std::make_unique<NewCommand>(); }

} // namespace cudoctor
