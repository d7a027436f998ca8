#include "apply/fix.hpp"

#include <algorithm>

#include "apply/import_test.hpp"
#include "apply/owners/owner.hpp"
#include "apply/packages/download_size.hpp"
#include "apply/packages/packages.hpp"
#include "apply/progress_check.hpp"
#include "apply/repair_queue.hpp"
#include "apply/repair_summary.hpp"
#include "apply/variables/variables.hpp"
#include "base/lists.hpp"
#include "collect/files/inspect.hpp"
#include "collect/machine/host_with_variables.hpp"
#include "model/describe.hpp"
#include "rules/files/rules.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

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
    Fixer(const RepairContext& context, CollectOptions target, Examination examination,
          RepairReport& report)
        : context_(&context), target_(std::move(target)), examination_(std::move(examination)),
          report_(&report), imports_(context), queue_(context) {}

    Plan plan() {
        look();
        damaged_entries_ = find_damaged_cache_entries(*context_);
        look_as_a_new_terminal();
        Plan plan = first_plan();
        approved_ = plan.steps;
        report_state();
        return plan;
    }

    void decline_optional() { queue_.skip_optional(); }

    void carry_out() {
        std::erase(report_->notes, Message("repair.new-terminal")); // This note must come last.
        const Findings before = state_.findings;
        transact(*context_, *report_,
                 [&](Transaction& transaction) { apply_repairs(transaction); });
        look(); // The earlier checks saw this change as unfinished.
        test_imports();
        append(report_->notes,
               sum_up(before, state_.findings, state_.snapshot.deep, !report_->change.empty()));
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
        append(report_->findings, not_kept_);
        if (!state_.saved.empty()) {
            add_once(report_->notes, Message("repair.new-terminal"));
        }
    }

    /// Returns the host as a new terminal will see it.
    std::unique_ptr<Host> with_saved_variables(const Host& host) const {
        auto later = host_with_variables(host, host.facts().environment);
        for (const auto& changes : state_.saved) {
            later = host_with_variables(host, environment_once_saved(*later, changes));
        }
        return later;
    }

    bool imports_pass(const Strings& names) {
        return imports_.pass(*with_saved_variables(*context_->host), state_.snapshot, names);
    }

    /// Imports what was repaired. A failure becomes a finding, as it does with --deep.
    void test_imports() {
        state_.snapshot.deep =
            imports_.finish(*with_saved_variables(*context_->host), state_.snapshot);
        add_deep_results(state_.snapshot, state_.findings);
        sort_by_depth(state_.findings);
    }

    void look() {
        state_.snapshot = examination_.collect(*with_saved_variables(*context_->host));
        state_.findings = damaged_entries_; // These go first, or pip would reuse the bad entries.
        std::erase_if(state_.findings, [&](const Finding& finding) {
            return !context_->host->is_file(std::get<RenameFile>(finding.fix.front().action).from);
        });
        append(state_.findings, examination_.diagnose(state_.snapshot));
    }

    std::vector<Repair> next_repairs() const {
        return queue_.next(state_.snapshot, state_.findings);
    }
    std::vector<Repair> untried_repairs(const Finding& finding) const {
        return queue_.untried(state_.snapshot, finding);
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
        Strings imports;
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
            for (const auto& name : imports_to_test(state_.snapshot, repair.finding)) {
                add_once(imports, name);
            }
            if (repair.finding.may_be_harmless) {
                steps.push_back({Message("repair.only-if-import-fails")
                                     .with("packages", repair.finding.packages),
                                 Hint()});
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
        plan_for_owner(*context_, state_.snapshot, steps);
        add_download_size(*context_, state_.snapshot, steps);
        announce_imports(state_.snapshot, imports, steps);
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
        Plan more{{reason}, repair.steps};
        plan_for_owner(*context_, state_.snapshot, more.steps);
        add_download_size(*context_, state_.snapshot, more.steps);
        announce_imports(state_.snapshot, imports_to_test(state_.snapshot, reason), more.steps);
        if (!context_->approve(more)) {
            return false;
        }
        append(approved_, more.steps);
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
            queue_.mark_tried(*repair);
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
        const Snapshot before = state_.snapshot;
        while (const auto repair = next_repair([](const Finding& /*any*/) { return true; })) {
            try_repair(transaction, *repair);
        }
        not_kept_ = keep_for_owner(transaction, before, approved_);
        // A way that did not fit is worth a mention only if no other way did.
        for (const auto& [finding, reasons] : unfit_) {
            if (find_same(state_.findings, finding) != nullptr) {
                append(refusals_, reasons);
                report_->error = report_->error.value_or(reasons.front().message);
            }
        }
    }

    void try_repair(Transaction& transaction, const Repair& repair) {
        Strings names = imports_to_test(state_.snapshot, repair.finding);
        if (repair.finding.may_be_harmless && imports_pass(names)) {
            report_->notes.push_back(
                Message("repair.left-alone").with("subject", repair.finding.subject));
            skip_other_repairs(repair.finding);
            return;
        }
        const State before = state_;
        const std::size_t mark = transaction.mark();
        // A failed import is no reason to replace a framework that the files show to fit.
        const auto replaces_framework = [&](const Repair& other) {
            return std::ranges::any_of(
                packages_named_in(other.steps).removed, [&](const auto& name) {
                    return before.snapshot.consumer_of_package(name) != nullptr;
                });
        };
        const std::vector<Repair> others = untried_repairs(repair.finding);
        const bool has_other_way = !std::ranges::all_of(others, replaces_framework);
        const bool looks_right = apply_repair(transaction, repair, before.findings, names);
        const bool is_kept = looks_right && survives_import(repair, names, has_other_way);
        if (looks_right && !is_kept) {
            for (const auto& other : others) {
                if (replaces_framework(other)) {
                    queue_.mark_tried(other);
                }
            }
        }
        if (!is_kept) {
            transaction.roll_back(mark);
            state_ = before;
            imports_.forget_passes();
        }
        // An import that is known to have failed must be among the last tests too.
        if (is_kept || repair.finding.may_be_harmless) {
            imports_.schedule(names);
        }
    }

    /// Returns false if the files look right but the import fails, and another way may do better.
    /// The last way stays, since the import may have met a second fault that the files do not show.
    bool survives_import(const Repair& repair, const Strings& names, bool has_other_way) {
        const bool awaits_other_repair =
            std::ranges::any_of(state_.findings, [&](const Finding& other) {
                return other.severity == Severity::Error &&
                       std::ranges::any_of(
                           imports_to_test(state_.snapshot, other),
                           [&](const std::string& name) { return contains(names, name); });
            });
        const bool may_go_back = has_other_way || repair.finding.severity != Severity::Error;
        if (!changes_only_releases(repair) || !may_go_back || awaits_other_repair ||
            imports_pass(names)) {
            return true;
        }
        report_->notes.push_back(
            Message("repair.import-failed").with("subject", repair.finding.subject));
        return false;
    }

    /// Applies a repair, and the repairs of any faults that it reveals. Returns true only if the
    /// machine has improved. The packages of the revealed faults are added to `imports`.
    bool apply_repair(Transaction& transaction, const Repair& first, const Findings& before,
                      Strings& imports) {
        try {
            apply(transaction, first);
            while (const auto next = next_repair([&](const Finding& finding) {
                       return find_same(before, finding) == nullptr ||
                              (finding.id() == first.finding.id() &&
                               !actions_of<InstallComponent>(first.steps).empty());
                   })) {
                for (const auto& name : imports_to_test(state_.snapshot, next->finding)) {
                    add_once(imports, name);
                }
                apply(transaction, *next);
            }
        } catch (const UnfitReleases& refusal) {
            unfit_.emplace_back(first.finding, refusal.findings);
            return false;
        } catch (const Refusal& refusal) {
            append(refusals_, refusal.findings);
            return give_up(first, refusal);
        } catch (const Failure& failure) {
            return give_up(first, failure);
        }
        const bool helped = has_helped(first.finding, state_.findings);
        if (helped && !has_harmed(first.finding, before, state_.findings)) {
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
        skip_other_repairs(repair.finding);
        return false;
    }

    void skip_other_repairs(const Finding& finding) {
        for (const auto& other : untried_repairs(finding)) {
            queue_.mark_tried(other);
        }
    }

    /// A search goes on past a release that has a fault of its own. Any other repair may reveal
    /// one.
    bool accepts_staged(const Repair& repair, const Host& staged) const {
        const Findings findings =
            examination_.diagnose(examination_.collect(*with_saved_variables(staged)));
        const bool searches = std::ranges::any_of(
            actions_of<InstallPackages>(repair.steps),
            [](const InstallPackages* install) { return install->search != ReleaseSearch::None; });
        return has_helped(repair.finding, findings) &&
               !(searches && has_new_mismatch(state_.findings, findings));
    }

    void apply(Transaction& transaction, const Repair& repair) {
        const StagedCheck check = [&](const Host& staged) {
            return accepts_staged(repair, staged);
        };
        imports_.forget_passes();
        Execution done = execute(transaction, repair.steps, state_.snapshot, target_, repair.scope,
                                 changes_only_releases(repair) ? check : StagedCheck());
        if (!done.saved.empty()) {
            state_.saved.push_back(std::move(done.saved));
        }
        look();
    }

    const RepairContext* context_;
    CollectOptions target_;
    Examination examination_;
    RepairReport* report_;
    ImportTests imports_;
    RepairQueue queue_;
    State state_;
    Findings damaged_entries_;
    Findings refusals_;
    Findings not_kept_;
    Fix approved_;
    /// Holds why a way for a finding did not fit.
    std::vector<std::pair<Finding, Findings>> unfit_;
};

} // namespace

Proposal propose_fix(const RepairContext& context, const CollectOptions& target,
                     const Examination& examination, RepairReport& report) {
    const auto fixer = std::make_shared<Fixer>(context, target, examination, report);
    Proposal proposal{fixer->plan()};
    if (!proposal.plan.steps.empty()) {
        proposal.apply = [fixer] { fixer->carry_out(); };
    }
    if (std::ranges::any_of(proposal.plan.steps, &FixStep::optional)) {
        proposal.decline_optional = [fixer] { fixer->decline_optional(); };
    }
    return proposal;
}

} // namespace cudoctor
