#include "api/loads.hpp"
#include "cli/command.hpp"
#include "render/json/json.hpp"
#include "render/text/loads.hpp"

namespace cudoctor {
namespace {

class DepsCommand final : public Subcommand {
public:
    void declare(OptionList& options) override { options.flag("--missing", only_missing_); }

    Result<ExitStatus> run(Invocation& call) override {
        const auto report = api::deps(call.session, call.target(call.word()), only_missing_);
        if (!report) {
            return report.error();
        }
        const auto& [snapshot, loads, findings, is_program] = *report;
        if (call.json) {
            call.print(render_deps_json(snapshot->system, loads, findings, call.language()));
        } else if (only_missing_) {
            call.print(render_gaps(loads, snapshot->paths(), call.style));
        } else {
            Strings trees;
            for (const auto& consumer : snapshot->consumers) {
                trees.push_back(render_tree(consumer, snapshot->paths(), call.style));
            }
            call.print(join(trees, "\n") + render_findings(snapshot->system, findings, call.style));
        }
        return status_of(findings);
    }

private:
    bool only_missing_ = false;
};

} // namespace

std::unique_ptr<Subcommand> make_deps_command() { return std::make_unique<DepsCommand>(); }

} // namespace cudoctor
