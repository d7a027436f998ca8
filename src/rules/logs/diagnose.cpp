// Sorts a log's symptoms into causes and consequences.
#include <algorithm>

#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/logs/rules.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

struct Candidate {
    Finding finding;
    const Symptom* symptom = nullptr; ///< The pointer is null for a finding that a rule made.
    bool wanted = true; ///< A machine's finding is wanted only if it explains a symptom.
    bool absorbed = false;
};

bool names_library(const Finding& finding) {
    return !LibraryName::parse(finding.subject).stem.empty();
}

/// Findings with the same code are one fault, unless they name different missing libraries.
bool is_same_fault(const Finding& one, const Finding& other) {
    const bool by_subject =
        one.code == Code::LibraryMissing && names_library(one) && names_library(other);
    return one.code == other.code &&
           (one.severity != Severity::Note || one.message == other.message) &&
           (!by_subject || equal_ignoring_case(one.subject, other.subject));
}

Finding* find_same_fault(Finding& root, const Finding& finding) {
    return is_same_fault(root, finding) ? &root
                                        : find_first(root.consequences, [&](const Finding& next) {
                                              return is_same_fault(next, finding);
                                          });
}

void add_quotes(Finding& finding, const Finding& from) {
    for (const auto& evidence : from.evidence) {
        if (evidence.kind == Evidence::Kind::Quote) {
            add_quote(finding, evidence);
        }
    }
}

/// Makes `finding` a consequence of `root`, or more evidence for one that it repeats.
void absorb(Finding& root, Finding finding) {
    Findings further = std::exchange(finding.consequences, {});
    if (Finding* const same = find_same_fault(root, finding)) {
        add_quotes(*same, finding);
        if (finding.severity < same->severity) { // The log shows that a possible failure happened.
            same->severity = finding.severity;
            same->message = finding.message;
        }
        root.severity = std::min(root.severity, finding.severity);
    } else {
        add_consequence(root, std::move(finding));
    }
    for (auto& consequence : further) {
        absorb(root, std::move(consequence));
    }
}

class Sorter {
public:
    Sorter(const LogReading& reading, const Snapshot* machine) : machine_(machine) {
        for (auto& finding : machine != nullptr ? diagnose(*machine) : Findings()) {
            candidates_.push_back({.finding = std::move(finding), .wanted = false});
        }
        for (auto& finding : judge_facts(reading)) {
            candidates_.push_back({std::move(finding)});
        }
        const bool machine_knows = machine != nullptr && !machine->gpus.empty();
        for (const auto& symptom : reading.symptoms) {
            candidates_.push_back(
                {judge_symptom(symptom, machine_knows ? *machine : reading.facts), &symptom});
        }
    }

    Findings sort() {
        // Process the vaguest candidates first, while their possible causes are not yet absorbed.
        for (std::size_t i = candidates_.size(); i-- > 0;) {
            Candidate& candidate = candidates_[i];
            if (Candidate* const root = candidate.wanted ? find_root(candidate) : nullptr) {
                candidate.absorbed = true;
                root->wanted = true;
                absorb(root->finding, std::move(candidate.finding));
            }
        }
        // One fix supplies all the missing libraries, so the user should see all of them.
        const bool fails_to_load = std::ranges::any_of(candidates_, [](const Candidate& c) {
            return c.symptom == nullptr && c.wanted && is_loading_error(c);
        });
        Findings findings;
        for (auto& candidate : candidates_) {
            if (!candidate.absorbed &&
                (candidate.wanted || (fails_to_load && is_loading_error(candidate)))) {
                findings.push_back(std::move(candidate.finding));
            }
        }
        sort_by_depth(findings);
        return findings;
    }

private:
    static bool is_loading_error(const Candidate& candidate) {
        return !candidate.absorbed && candidate.finding.severity == Severity::Error &&
               traits_of(candidate.finding.code).stops_loading;
    }

    /// True if the machine's snapshot covers this library's loading, and so outranks the log.
    bool is_collected(const std::string& library) const {
        return machine_ != nullptr &&
               (library.empty() || std::ranges::any_of(machine_->consumers, [&](const Consumer& f) {
                    return f.library(library, machine_->paths()) != nullptr ||
                           std::ranges::any_of(f.libraries, [&](const LibraryUse& use) {
                               return machine_->paths().same(machine_->paths().name(use.needed_by),
                                                             library);
                           });
                }));
    }

    bool explains(const Candidate& root, const Candidate& candidate) const {
        const Symptom* const symptom = candidate.symptom;
        if (symptom == nullptr || root.finding.severity == Severity::Note ||
            (root.symptom != nullptr && root.symptom->id == symptom->id)) {
            return false;
        }
        if (root.symptom == nullptr && is_loading_error(root) &&
            traits_of(candidate.finding.code).stops_loading) {
            return is_collected(symptom->library);
        }
        return contains(symptom->follows, root.finding.code);
    }

    Candidate* find_root(const Candidate& candidate) {
        Candidate* best = nullptr;
        for (auto& other : candidates_) {
            if (&other == &candidate || other.absorbed) {
                continue;
            }
            if (&other < &candidate &&
                find_same_fault(other.finding, candidate.finding) != nullptr &&
                (other.symptom != nullptr || !is_loading_error(other) ||
                 names_same(other, candidate))) {
                return &other;
            }
            if (explains(other, candidate) &&
                (best == nullptr || std::pair(other.finding.severity, other.finding.code) <
                                        std::pair(best->finding.severity, best->finding.code))) {
                best = &other;
            }
        }
        return best;
    }

    bool names_same(const Candidate& root, const Candidate& candidate) const {
        return equal_ignoring_case(root.finding.subject, candidate.finding.subject) ||
               is_collected(candidate.finding.subject);
    }

    const Snapshot* machine_;
    std::vector<Candidate> candidates_;
};

Finding report_failed_command(const CommandEnding& ending) {
    const Message how = ending.by_signal
                            ? Message("log.signal").with("signal", ending.status)
                            : Message("log.exit").with("status", describe_status(ending.status));
    return {.code = Code::RunFailed,
            .message = Message("log.command-failed"),
            .evidence = {found(how)},
            .fix = {{Message("log.fix-command-failed")}}};
}

} // namespace

Findings diagnose_log(const LogReading& reading, const Snapshot* machine) {
    Findings findings = Sorter(reading, machine).sort();
    if (reading.ending && reading.ending->status != 0 && !has_error(findings)) {
        findings.insert(findings.begin(), report_failed_command(*reading.ending));
    }
    if (reading.lost_text) {
        findings.push_back({.code = Code::FileUnreadable,
                            .severity = Severity::Note,
                            .subject = "--encoding",
                            .message = Message("log.lost-text")});
    }
    return findings;
}

} // namespace cudoctor
