#include "cli/change.hpp"

namespace cudoctor {
namespace {

class InstallCommand final : public ChangeCommand {
public:
    Words words() const override { return Words::Many; }

    void declare(OptionList& options) override {
        ChangeCommand::declare(options);
        declare_downloads(options);
        declare_cuda(options, destination_.cuda);
        options.text("--for", target_);
        options.text("--into", destination_.into);
        options.flag("--pip", through_pip_);
    }

protected:
    Result<api::Change> propose(const Invocation& call,
                                const api::ChangeOptions& options) override {
        return api::install(call.session, options, call.target(target_).collect,
                            {call.words, destination_, through_pip_});
    }

private:
    std::string target_;
    DestinationRequest destination_;
    bool through_pip_ = false;
};

} // namespace

std::unique_ptr<Subcommand> make_install_command() { return std::make_unique<InstallCommand>(); }

} // namespace cudoctor
