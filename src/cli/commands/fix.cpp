#include "cli/change.hpp"

namespace cudoctor {
namespace {

class FixCommand final : public ChangeCommand {
public:
    void declare(OptionList& options) override {
        ChangeCommand::declare(options);
        declare_downloads(options);
        declare_optional_steps(options);
    }

protected:
    Result<api::Change> propose(const Invocation& call,
                                const api::ChangeOptions& options) override {
        return api::fix(call.session, options, call.target(call.word()).collect);
    }

    /// Findings that `fix` could not repair are shown again, with their manual steps.
    Result<ExitStatus> conclude(Invocation& call, RepairReport report) override {
        return show(call, std::move(report), Stream::Output, true);
    }
};

} // namespace

std::unique_ptr<Subcommand> make_fix_command() { return std::make_unique<FixCommand>(); }

} // namespace cudoctor
