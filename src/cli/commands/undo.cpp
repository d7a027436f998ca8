#include "cli/change.hpp"

namespace cudoctor {
namespace {

class UndoCommand final : public ChangeCommand {
public:
    Words words() const override { return Words::One; }

    void declare(OptionList& options) override {
        ChangeCommand::declare(options);
        options.flag("--list", request_.list);
        options.flag("--prune", request_.prune);
        options.flag("--force", request_.force);
    }

protected:
    Result<api::Change> propose(const Invocation& call,
                                const api::ChangeOptions& options) override {
        request_.id = call.word();
        return api::undo(call.session, options, request_);
    }

private:
    api::UndoRequest request_;
};

} // namespace

std::unique_ptr<Subcommand> make_undo_command() { return std::make_unique<UndoCommand>(); }

} // namespace cudoctor
