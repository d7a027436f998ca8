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
        const auto made =
            api::make_bundle(call.session, request_, call.style.verbose || request_.dry_run);
        if (!made) {
            return made.error();
        }
        call.print(call.json ? render_creation_json(*made, call.system(), call.language())
                             : render_creation_text(*made, call.system(), call.style));
        return status_of(made->findings);
    }

private:
    BundleRequest request_;
    bool yes_ = false; ///< --yes is accepted and ignored, because this command never asks.
};

} // namespace

std::unique_ptr<Subcommand> make_bundle_command() { return std::make_unique<BundleCommand>(); }

} // namespace cudoctor
