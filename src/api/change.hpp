#pragma once

#include <memory>

#include "api/session.hpp"
#include "apply/install.hpp"
#include "apply/switch_toolkit.hpp"

namespace cudoctor::api {

/// --mirror takes this name for the mirrors in mainland China.
constexpr std::string_view chinese_mirrors = "cn";

struct ChangeOptions {
    DownloadOptions download;
    Strings command; ///< The journal records this command line, without passwords.
};

/// A Change is planned when it is created, and modifies nothing until it is applied.
class Change {
public:
    using Planner = std::function<Proposal(const RepairContext&, RepairReport&)>;
    /// Fails only if the request is invalid. Refusals and failures go into the report.
    static Result<Change> propose(const Session& session, const ChangeOptions& options,
                                  const Planner& planner);

    bool is_pending() const { return static_cast<bool>(state_->proposal.apply); }
    const Plan& plan() const { return state_->proposal.plan; }
    /// Takes the optional steps out of the pending plan.
    void decline_optional();
    /// Applies the pending plan. A second call does nothing.
    Result<void> apply();
    RepairReport report() const;

private:
    struct State {
        std::unique_ptr<Editor> editor;
        RepairContext context;
        RepairReport report;
        Proposal proposal; ///< The proposal refers to the three members above.
    };
    Result<void> guard(const std::function<void()>& work);

    std::unique_ptr<State> state_ = std::make_unique<State>();
};

struct UndoRequest {
    std::string id;
    bool list = false;
    bool prune = false;
    bool force = false;
};

Result<Change> fix(const Session& session, const ChangeOptions& options,
                   const CollectOptions& target);
Result<Change> install(const Session& session, const ChangeOptions& options,
                       const CollectOptions& target, const InstallRequest& request);
Result<Change> use(const Session& session, const ChangeOptions& options,
                   const CollectOptions& target, const UseRequest& request);
Result<Change> undo(const Session& session, const ChangeOptions& options,
                    const UndoRequest& request);

/// A rule cannot know all that `fix` refuses, such as a variable that only this terminal has. This
/// ends each such fix with a step by hand, so that nothing offers `fix` for it. The snapshot must
/// be of this machine.
void mark_manual_fixes(const Session& session, const Snapshot& snapshot, Findings& findings);

/// Returns the host as a program would see it after the steps of `use`.
std::unique_ptr<Host> host_after(const Host& host, const Fix& steps);
/// Returns a shell script that performs the steps of `use`.
Result<std::string> script_for(const Host& host, const Fix& steps, Shell shell);

} // namespace cudoctor::api
