#include "api/plan.hpp"
#include "cli/command.hpp"
#include "render/plan.hpp"

namespace cudoctor {
namespace {

class PlanCommand final : public Subcommand {
public:
    Words words() const override { return Words::Many; }

    void declare(OptionList& options) override {
        options.text("--for", target_);
        options.option(
            "--format",
            [this](const std::string& typed) {
                const auto format = parse_enum<PlanFormat>(before(lower(typed), ".txt"));
                format_ = format.value_or(format_);
                return format.has_value();
            },
            "pip, uv, requirements");
        declare_machine(options, machine_);
    }

    Result<ExitStatus> run(Invocation& call) override {
        const auto report =
            api::plan(call.session, {call.words, format_, call.target(target_), machine_});
        if (!report) {
            return report.error();
        }
        if (call.json) {
            call.print(render_plan_json(*report, call.language()));
        } else if (format_ != PlanFormat::Requirements) {
            call.print(render_plan_text(*report, call.style));
        } else if (report->plan.device) {
            call.print(render_requirements(*report, call.language()));
        } else { // Standard output is probably redirected to requirements.txt.
            call.print(render_plan_text(*report, {call.language()}), Stream::Error);
        }
        return status_of(report->findings);
    }

private:
    std::string target_;
    PlanFormat format_ = PlanFormat::Pip;
    api::MachineFlags machine_;
};

} // namespace

std::unique_ptr<Subcommand> make_plan_command() { return std::make_unique<PlanCommand>(); }

} // namespace cudoctor
