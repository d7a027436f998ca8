#include "api/inspect.hpp"
#include "cli/command.hpp"
#include "render/inspection.hpp"

namespace cudoctor {
namespace {

class InspectCommand final : public Subcommand {
public:
    Words words() const override { return Words::Many; }

    void declare(OptionList& options) override {
        options.text("--for", target_);
        options.flag("--pip-cache", pip_cache_);
        declare_machine(options, machine_);
    }

    Result<ExitStatus> run(Invocation& call) override {
        const auto result =
            api::inspect(call.session, {call.words, pip_cache_, call.target(target_), machine_});
        if (!result) {
            return result.error();
        }
        const auto& [inspection, machine, assessment] = *result;
        call.print(call.json ? render_inspection_json(inspection, machine.snapshot.system,
                                                      assessment, call.language())
                             : render_inspection_text(inspection, machine, assessment, call.style));
        return status_of(assessment.findings);
    }

private:
    std::string target_;
    bool pip_cache_ = false;
    api::MachineFlags machine_;
};

} // namespace

std::unique_ptr<Subcommand> make_inspect_command() { return std::make_unique<InspectCommand>(); }

} // namespace cudoctor
