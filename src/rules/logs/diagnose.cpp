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

bool is_loading_error(const Candidate& candidate) {
    return !candidate.absorbed && candidate.finding.severity == Severity::Error &&
           traits_of(candidate.finding.code).stops_loading;
}

/// True if the machine's snapshot covers this library's loading, and so outranks the log.
bool is_collected(const std::string& library, const Snapshot* machine) {
    if (machine == nullptr) {
        return false;
    }
    const Paths paths = machine->paths();
    const auto is_importer = [&](const LibraryUse& use) {
        return paths.same(paths.name(use.needed_by), library);
    };
    return library.empty() ||
           std::ranges::any_of(machine->consumers, [&](const Consumer& consumer) {
               return consumer.library(library, paths) != nullptr ||
                      std::ranges::any_of(consumer.libraries, is_importer);
           });
}

bool explains(const Candidate& root, const Candidate& candidate, const Snapshot* machine) {
    const Symptom* const symptom = candidate.symptom;
    if (symptom == nullptr || root.finding.severity == Severity::Note ||
        (root.symptom != nullptr && root.symptom->id == symptom->id)) {
        return false;
    }
    if (root.symptom == nullptr && is_loading_error(root) &&
        traits_of(candidate.finding.code).stops_loading) {
        return is_collected(symptom->library, machine);
    }
    return contains(symptom->follows, root.finding.code);
}

Candidate* find_root(std::vector<Candidate>& candidates, const Candidate& candidate,
                     const Snapshot* machine) {
    const std::string& subject = candidate.finding.subject;
    Candidate* best = nullptr;
    for (auto& other : candidates) {
        if (&other == &candidate || other.absorbed) {
            continue;
        }
        if (&other < &candidate && find_same_fault(other.finding, candidate.finding) != nullptr &&
            (other.symptom != nullptr || !is_loading_error(other) ||
             equal_ignoring_case(other.finding.subject, subject) ||
             is_collected(subject, machine))) {
            return &other;
        }
        if (explains(other, candidate, machine) &&
            (best == nullptr || std::pair(other.finding.severity, other.finding.code) <
                                    std::pair(best->finding.severity, best->finding.code))) {
            best = &other;
        }
    }
    return best;
}

std::vector<Candidate> gather_candidates(const LogReading& reading, const Snapshot* machine) {
    std::vector<Candidate> candidates;
    for (auto& finding : machine != nullptr ? diagnose(*machine) : Findings()) {
        candidates.push_back({.finding = std::move(finding), .wanted = false});
    }
    for (auto& finding : judge_facts(reading)) {
        candidates.push_back({std::move(finding)});
    }
    const Snapshot& facts = machine != nullptr && !machine->gpus.empty() ? *machine : reading.facts;
    for (const auto& symptom : reading.symptoms) {
        candidates.push_back({judge_symptom(symptom, facts), &symptom});
    }
    return candidates;
}

Findings sort_into_causes(std::vector<Candidate> candidates, const Snapshot* machine) {
    // Process the vaguest candidates first, while their possible causes are not yet absorbed.
    for (std::size_t i = candidates.size(); i-- > 0;) {
        Candidate& candidate = candidates[i];
        if (Candidate* const root =
                candidate.wanted ? find_root(candidates, candidate, machine) : nullptr) {
            candidate.absorbed = true;
            root->wanted = true;
            absorb(root->finding, std::move(candidate.finding));
        }
    }
    // One fix supplies all the missing libraries, so the user should see all of them.
    const bool fails_to_load = std::ranges::any_of(candidates, [](const Candidate& c) {
        return c.symptom == nullptr && c.wanted && is_loading_error(c);
    });
    Findings findings;
    for (auto& candidate : candidates) {
        if (!candidate.absorbed &&
            (candidate.wanted || (fails_to_load && is_loading_error(candidate)))) {
            findings.push_back(std::move(candidate.finding));
        }
    }
    sort_by_depth(findings);
    return findings;
}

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
    Findings findings = sort_into_causes(gather_candidates(reading, machine), machine);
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
