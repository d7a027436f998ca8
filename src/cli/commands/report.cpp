#include "api/report.hpp"
#include "cli/command.hpp"
#include "render/json/json.hpp"

namespace cudoctor {
namespace {

class ReportCommand final : public Subcommand {
public:
    void declare(OptionList& options) override {
        options.text("-o,--output", output_);
        options.flag("--deep", deep_);
        options.flag("--no-redact", unredacted_);
    }

    Result<ExitStatus> run(Invocation& call) override {
        const auto saved =
            api::save_report(call.session, {call.target(call.word(), deep_), output_, unredacted_,
                                            call.language(), call.style.verbose});
        if (!saved) {
            return saved.error();
        }
        const std::string path = call.host().absolute(output_);
        const Message line = unredacted_ ? Message("report.saved-whole").with("path", path)
                                         : Message("report.saved").with("path", path);
        call.print(call.json ? render_saved_json(saved->snapshot.system, saved->findings, path,
                                                 call.language())
                             : render_line(line, call.style));
        return status_of(saved->findings);
    }

private:
    std::string output_;
    bool deep_ = false;
    bool unredacted_ = false;
};

} // namespace

std::unique_ptr<Subcommand> make_report_command() { return std::make_unique<ReportCommand>(); }

} // namespace cudoctor
