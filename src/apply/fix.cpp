#include "apply/fix.hpp"

#include <algorithm>
#include <set>

#include "apply/packages/packages.hpp"
#include "apply/repairs.hpp"
#include "apply/variables/variables.hpp"
#include "base/lists.hpp"
#include "collect/files/inspect.hpp"
#include "collect/machine/host_with_variables.hpp"
#include "rules/files/rules.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

std::ptrdiff_t count_errors(const Findings& findings) {
    std::ptrdiff_t count = 0;
    for (const auto& finding : findings) {
        count += (finding.severity == Severity::Error ? 1 : 0) + count_errors(finding.consequences);
    }
    return count;
}

std::ptrdiff_t count_unchecked(const Findings& findings) {
    return std::ranges::count_if(findings, [](const Finding& finding) {
        return finding.code == Code::NothingChecked && finding.severity != Severity::Note;
    });
}

void note_failing_consumers(const Findings& findings, std::set<std::string>& failing) {
    for (const auto& finding : findings) {
        if (finding.severity == Severity::Error && !finding.consumer.empty()) {
            failing.insert(finding.consumer);
        }
        note_failing_consumers(finding.consequences, failing);
    }
}

/// True if a framework other than the repaired one had no error before, and has one now.
bool harms_another(const Finding& repaired, const Findings& before, const Findings& afterwards) {
    std::set<std::string> allowed;
    note_failing_consumers(before, allowed);
    allowed.insert(repaired.consumer);
    std::set<std::string> failing;
    note_failing_consumers(afterwards, failing);
    return !std::ranges::includes(allowed, failing);
}

const Finding* find_same(const Findings& findings, const Finding& wanted) {
    return find_first(findings,
                      [&](const Finding& finding) { return finding.id() == wanted.id(); });
}

std::string label_of(const Finding& finding) {
    return std::string(name_of(finding.code)) + " (" + finding.subject + ")";
}

Strings labels_of_faults(const Findings& findings) {
    Strings labels;
    for (const auto& finding : findings) {
        if (finding.severity != Severity::Note) {
            add_once(labels, label_of(finding));
        }
    }
    return labels;
}

/// Finds only the cache entries that pip cannot use. Altered files came from the index, and stay.
Findings find_damaged_cache_entries(const RepairContext& context) {
    Findings findings;
    for (const auto& file :
         inspect_pip_caches(*context.host, {}, context.progress).value_or({}).files) {
        if (file.integrity > Integrity::Altered) {
            append(findings, check_file_itself(file));
        }
    }
    return findings;
}

class Fixer {
public:
    Fixer(const RepairContext& context, CollectOptions target, RepairReport& report)
        : context_(&context), target_(std::move(target)), report_(&report) {}

    Plan plan() {
        look();
        damaged_entries_ = find_damaged_cache_entries(*context_);
        look_as_a_new_terminal();
        Plan plan = first_plan();
        approved_ = plan.steps;
        report_state();
        return plan;
    }

    void carry_out() {
        std::erase(report_->notes, Message("repair.new-terminal")); // This note must come last.
        const Findings before = state_.findings;
        transact(*context_, *report_,
                 [&](Transaction& transaction) { apply_repairs(transaction); });
        look(); // The earlier checks saw this change as unfinished.
        sum_up(before);
        report_state();
    }

private:
    struct State {
        Snapshot snapshot;
        Findings findings;
        std::vector<VariableChanges> saved; ///< This terminal does not have these variables yet.
    };

    void report_state() {
        report_->findings = state_.findings;
        append(report_->findings, refusals_);
        if (!state_.saved.empty()) {
            add_once(report_->notes, Message("repair.new-terminal"));
        }
    }

    void look() {
        const Host& host = *context_->host;
        auto later = host_with_variables(host, host.facts().environment);
        for (const auto& changes : state_.saved) {
            later = host_with_variables(host, environment_once_saved(*later, changes));
        }
        state_.snapshot = require_value(collect(*later, target_));
        state_.findings = damaged_entries_; // These go first, or pip would reuse the bad entries.
        std::erase_if(state_.findings, [&](const Finding& finding) {
            return !context_->host->is_file(std::get<RenameFile>(finding.fix.front().action).from);
        });
        append(state_.findings, diagnose_target(state_.snapshot));
    }

    void sum_up(Findings before) {
        std::erase_if(before, [&](const Finding& finding) {
            return find_same(state_.findings, finding) != nullptr;
        });
        if (report_->change.empty()) {
            report_->notes.push_back(Message("repair.unchanged"));
        } else if (const Strings mended = labels_of_faults(before); !mended.empty()) {
            report_->notes.push_back(Message("repair.mended").with("findings", mended));
        }
        const Strings left = labels_of_faults(state_.findings);
        report_->notes.push_back(left.empty() ? Message("repair.now-healthy")
                                              : Message("repair.some-left").with("findings", left));
    }

    /// Returns the first untried repair of each finding. Repairs that remove packages come before
    /// repairs that would only reinstall some of them.
    std::vector<Repair> next_repairs() const {
        std::vector<Repair> repairs;
        for (const auto& finding : state_.findings) {
            if (auto untried = untried_repairs(finding); !untried.empty()) {
                repairs.push_back(std::move(untried.front()));
            }
        }
        std::ranges::stable_sort(repairs, std::greater(), [](const Repair& repair) {
            return std::pair(repair.finding.code == Code::ArchiveCorrupt,
                             packages_named_in(repair.steps).removed.size());
        });
        return repairs;
    }

    std::vector<Repair> untried_repairs(const Finding& finding) const {
        std::vector<Repair> repairs = repairs_for(*context_, state_.snapshot, finding);
        std::erase_if(repairs,
                      [&](const Repair& repair) { return contains(tried_, repair.steps); });
        return repairs;
    }

    /// Simulates the variables that an earlier run saved, so that they are not saved again.
    void look_as_a_new_terminal() {
        for (const auto& finding : state_.findings) {
            for (const auto& repair : untried_repairs(finding)) {
                const VariableChanges variables = variables_of(repair.steps);
                if (repair.scope.consumer.empty() && !variables.empty() &&
                    are_saved(*context_, repair.scope.topic, variables)) {
                    state_.saved.push_back(variables);
                }
            }
        }
        if (!state_.saved.empty() || !damaged_entries_.empty()) {
            look();
        }
    }

    Plan first_plan() {
        Findings reasons;
        Fix steps;
        std::vector<Repair> planned;
        Strings deferred;
        for (auto& repair : next_repairs()) {
            reasons.push_back(repair.finding);
            reasons.back().fix.clear();
            if (std::ranges::any_of(planned, [&](const Repair& earlier) {
                    return earlier.steps != repair.steps &&
                           depends_on(repair, earlier, state_.snapshot);
                })) {
                deferred.push_back(label_of(repair.finding));
                continue;
            }
            for (const auto& step : repair.steps) {
                add_once(steps, step);
            }
            planned.push_back(std::move(repair));
        }
        sort_by_depth(reasons);
        if (!deferred.empty()) {
            steps.push_back({Message("repair.check-again").with("findings", deferred), Hint()});
        }
        if (steps.empty()) {
            const bool healthy = labels_of_faults(state_.findings).empty();
            report_->notes.push_back(healthy ? Message("repair.nothing-to-do")
                                             : Message("repair.nothing-automatic"));
        }
        return {reasons, steps};
    }

    /// A repair can reveal another fault. Asks the user about steps that are not yet approved.
    bool approve(const Repair& repair) {
        if (std::ranges::all_of(repair.steps,
                                [&](const FixStep& step) { return contains(approved_, step); })) {
            return true;
        }
        Finding reason = repair.finding;
        reason.fix.clear();
        if (!context_->approve({{reason}, repair.steps})) {
            return false;
        }
        append(approved_, repair.steps);
        return true;
    }

    /// Returns the next approved repair of a finding that `wanted` accepts, and marks it as tried.
    std::optional<Repair> next_repair(const std::function<bool(const Finding&)>& wanted) {
        for (;;) {
            std::vector<Repair> repairs = next_repairs();
            Repair* const repair =
                find_first(repairs, [&](const Repair& next) { return wanted(next.finding); });
            if (repair == nullptr) {
                return std::nullopt;
            }
            tried_.push_back(repair->steps);
            if (approve(*repair)) {
                return std::move(*repair);
            }
        }
    }

    void apply_repairs(Transaction& transaction) {
        if (state_.snapshot.python) {
            transaction.lock(install_site(*context_, *state_.snapshot.python));
        }
        look(); // Another run may have changed the machine since the plan was made.
        while (const auto repair = next_repair([](const Finding& /*any*/) { return true; })) {
            const State before = state_;
            const std::size_t mark = transaction.mark();
            if (!apply_repair(transaction, *repair, before.findings)) {
                transaction.roll_back(mark);
                state_ = before;
            }
        }
    }

    /// Applies a repair, and the repairs of any faults that it reveals. Returns true only if the
    /// machine has improved.
    bool apply_repair(Transaction& transaction, const Repair& first, const Findings& before) {
        try {
            apply(transaction, first);
            while (const auto next = next_repair([&](const Finding& finding) {
                       return find_same(before, finding) == nullptr ||
                              (finding.id() == first.finding.id() &&
                               !actions_of<InstallComponent>(first.steps).empty());
                   })) {
                apply(transaction, *next);
            }
        } catch (const Refusal& refusal) {
            append(refusals_, refusal.findings);
            return give_up(first, refusal);
        } catch (const Failure& failure) {
            return give_up(first, failure);
        }
        const Finding* const left = find_same(state_.findings, first.finding);
        const bool helped = left == nullptr || left->severity > first.finding.severity;
        // A finding also disappears when its framework can no longer be checked.
        const bool harmed = count_unchecked(state_.findings) > count_unchecked(before) ||
                            count_errors(state_.findings) > count_errors(before) ||
                            harms_another(first.finding, before, state_.findings);
        if (helped && !harmed) {
            return true;
        }
        const std::string& subject = first.finding.subject;
        report_->notes.push_back(helped ? Message("repair.did-harm").with("subject", subject)
                                        : Message("repair.did-not-help").with("subject", subject));
        return false;
    }

    /// Skips the finding's other repairs too, because they would hit the same network or disk.
    bool give_up(const Repair& repair, const Failure& failure) {
        report_->error = report_->error.value_or(failure.reason);
        for (const auto& other : untried_repairs(repair.finding)) {
            tried_.push_back(other.steps);
        }
        return false;
    }

    void apply(Transaction& transaction, const Repair& repair) {
        Execution done = execute(transaction, repair.steps, state_.snapshot, target_, repair.scope);
        if (!done.saved.empty()) {
            state_.saved.push_back(std::move(done.saved));
        }
        look();
    }

    const RepairContext* context_;
    CollectOptions target_;
    RepairReport* report_;
    State state_;
    Findings damaged_entries_;
    Findings refusals_;
    Fix approved_;
    std::vector<Fix> tried_;
};

} // namespace

Proposal propose_fix(const RepairContext& context, const CollectOptions& target,
                     RepairReport& report) {
    const auto fixer = std::make_shared<Fixer>(context, target, report);
    Proposal proposal{fixer->plan()};
    if (!proposal.plan.steps.empty()) {
        proposal.apply = [fixer] { fixer->carry_out(); };
    }
    return proposal;
}

} // namespace cudoctor
