#include "api/create.hpp"
#include "cli/command.hpp"

namespace cudoctor {
namespace {

class BundleCommand final : public Subcommand {
public:
    void declare(OptionList& options) override {
        options.flag("-y,--yes", yes_);
        options.flag("--dry-run", request_.dry_run);
        options.text("-o,--output", request_.folder);
        options.list("--from", request_.library_folders, false);
        options.list("--add", request_.additions, false);
        options.flag("--force", request_.forced);
        declare_cuda(options, request_.cuda);
    }

    Result<ExitStatus> run(Invocation& call) override {
        request_.program = call.word();
        const bool lists_files = call.style.verbose || request_.dry_run;
        return show_creation(call, api::make_bundle(call.session, request_, lists_files));
    }

private:
    BundleRequest request_;
    bool yes_ = false; ///< --yes is accepted and ignored, because this command never asks.
};

} // namespace

std::unique_ptr<Subcommand> make_bundle_command() { return std::make_unique<BundleCommand>(); }

} // namespace cudoctor
