#include <algorithm>

#include "api/loads.hpp"
#include "cli/command.hpp"
#include "render/json/json.hpp"
#include "render/text/loads.hpp"

namespace cudoctor {
namespace {

class WhichCommand final : public Subcommand {
public:
    Words words() const override { return Words::One; }

    void declare(OptionList& options) override { options.text("--for", target_); }

    Result<ExitStatus> run(Invocation& call) override {
        const auto report = api::which(call.session, call.target(target_), call.word());
        if (!report) {
            return report.error();
        }
        const auto& [snapshot, loads, findings, is_program] = *report;
        if (call.json) {
            call.print(render_which_json(snapshot->system, loads, findings, call.language()));
        } else if (is_program) {
            call.print(render_program_choice(loads.front(), call.style) +
                       render_findings(snapshot->system, findings, call.style));
        } else if (loads.empty()) { // Only an API set name is never searched for.
            call.print(
                render_line(Message("loads.api-set").with("name", call.word()), {call.language()}));
        } else {
            call.print(render_choices(loads, snapshot->paths(), call.style) +
                       render_findings(snapshot->system, findings, call.style));
        }
        const bool absent = std::ranges::any_of(
            loads, [](const LoadOf& load) { return load.use->chosen() == nullptr; });
        return absent ? ExitStatus::ErrorFound : status_of(findings);
    }

private:
    std::string target_;
};

} // namespace

std::unique_ptr<Subcommand> make_which_command() { return std::make_unique<WhichCommand>(); }

} // namespace cudoctor
