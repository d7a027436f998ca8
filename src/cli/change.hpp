#pragma once

#include "api/change.hpp"
#include "cli/command.hpp"

namespace cudoctor {

/// A command that changes the machine shows a plan, asks for approval, and then shows a report.
class ChangeCommand : public Subcommand {
public:
    void declare(OptionList& options) override;
    Result<ExitStatus> run(Invocation& call) override;

protected:
    virtual Result<api::Change> propose(const Invocation& call,
                                        const api::ChangeOptions& options) = 0;
    virtual Result<ExitStatus> conclude(Invocation& call, RepairReport report);
    void declare_downloads(OptionList& options);
    void declare_optional_steps(OptionList& options);
    bool is_dry_run() const { return dry_run_; }
    /// Prints the report. Findings that the plan showed are omitted unless `repeats` is set.
    ExitStatus show(Invocation& call, RepairReport report, Stream stream, bool repeats = false);

private:
    bool approve(Invocation& call, const Plan& plan);
    bool declines_optional(Invocation& call, const Plan& plan) const;
    void print(Invocation& call, std::string_view text, Stream stream);

    bool yes_ = false;
    bool dry_run_ = false;
    bool skips_optional_ = false;
    DownloadOptions download_;
    Findings shown_;
    std::optional<Message> declined_; ///< This message says why a plan was not applied.
    bool printed_ = false;
};

} // namespace cudoctor
