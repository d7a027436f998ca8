#include <algorithm>
#include <future>

#include "api/check.hpp"
#include "base/lists.hpp"
#include "cli/command.hpp"
#include "render/deployment.hpp"
#include "render/environments.hpp"
#include "render/json/json.hpp"
#include "render/pins.hpp"
#include "render/text/fleet.hpp"

namespace cudoctor {
namespace {

/// Returns a word that leads `fix` to the same environment from any terminal.
std::string target_for_fix(const Invocation& call, const Snapshot& snapshot) {
    const PythonChoice& choice = snapshot.python_choice;
    if (!call.word().empty() || !snapshot.python) {
        return call.word();
    }
    if (choice.reason == ChoiceReason::CurrentFolder || !choice.project.empty()) {
        return snapshot.system.current_folder;
    }
    return snapshot.python->kind == PythonKind::System || snapshot.python->is_store_app
               ? snapshot.python->executable
               : snapshot.python->prefix;
}

bool can_ask(const Invocation& call) {
    // A build service may give its jobs a terminal that nobody reads.
    return !call.json && input_is_terminal() && error_is_terminal() && call.style.width > 0 &&
           call.host().variable_text("CI").empty();
}

Result<ExitStatus> show(Invocation& call, const api::Diagnosis& diagnosis) {
    const auto& [snapshot, findings] = diagnosis;
    const std::string target = target_for_fix(call, snapshot);
    const bool is_here = !target.empty() && !api::names_report(target) && !snapshot.is_what_if;
    call.print(call.json ? render_json(snapshot, findings, call.language())
                         : render_check(snapshot, findings, call.style,
                                        is_here ? std::optional(target) : std::nullopt));
    const bool mends_error = std::ranges::any_of(findings, [](const Finding& finding) {
        return finding.severity == Severity::Error && can_be_fixed(finding);
    });
    if (is_here && mends_error && can_ask(call) && call.ask(Message("repair.offer"))) {
        call.arguments = {"fix", target};
        return make_fix_command()->run(call);
    }
    return status_of(findings);
}

ExitStatus show(Invocation& call, const Survey& survey) {
    call.print(call.json ? render_survey_json(survey, call.language())
                         : render_survey_text(survey, call.style));
    const bool fails = std::ranges::any_of(survey.environments, [](const CheckedEnvironment& one) {
        return one.health() <= Health::Unreadable;
    });
    return fails ? ExitStatus::ErrorFound : ExitStatus::Healthy;
}

ExitStatus show(Invocation& call, const api::DeploymentDiagnosis& diagnosis) {
    const auto& [deployment, snapshot, verdict] = diagnosis;
    call.print(call.json ? render_deployment_json(deployment, snapshot, verdict, call.language())
                         : render_deployment_text(deployment, snapshot, verdict, call.style));
    return status_of(verdict.findings);
}

/// Names the reports that cannot be read, and returns the worst status.
ExitStatus sum_up(Invocation& call, const std::vector<ReportedMachine>& machines) {
    ExitStatus status = ExitStatus::Healthy;
    for (const auto& [name, path, snapshot, findings] : machines) {
        if (!snapshot) {
            call.print(render_line(snapshot.error(), {call.language()}, "cudoctor: "),
                       Stream::Error);
        }
        status = std::max(status, snapshot ? status_of(findings) : ExitStatus::BadInput);
    }
    return status;
}

ExitStatus show(Invocation& call, const api::FleetDiagnosis& fleet) {
    const ExitStatus status = sum_up(call, fleet.machines);
    call.print(call.json ? render_fleet_json(fleet.machines, call.language())
                         : render_fleet(fleet.machines, call.style, fleet.has_one_target));
    return status;
}

ExitStatus show(Invocation& call, const api::SitesDiagnosis& sites) {
    const auto& [deployment, own, machines, results] = sites;
    const ExitStatus status = sum_up(call, machines);
    call.print(call.json ? render_sites_json(deployment, machines, results, call.language())
                         : render_sites_text(deployment, own, machines, results, call.style));
    return status;
}

ExitStatus show(Invocation& call, const PinsDiagnosis& pins) {
    call.print(call.json ? render_pins_json(pins, call.language())
                         : render_pins_text(pins, call.style));
    return status_of(pins.findings);
}

bool has_warning(const Findings& findings) {
    return std::ranges::count(findings, Severity::Warning, &Finding::severity) > 0;
}

template <typename Kind>
bool has_warning(const Kind& diagnosis) {
    if constexpr (requires { diagnosis.machines; }) {
        return std::ranges::any_of(diagnosis.machines, [](const ReportedMachine& one) {
            return has_warning(one.findings);
        });
    } else if constexpr (requires { diagnosis.environments; }) {
        return has_warning(findings_of(diagnosis.environments));
    } else if constexpr (requires { diagnosis.verdict; }) {
        return has_warning(diagnosis.verdict.findings);
    } else {
        return has_warning(diagnosis.findings);
    }
}

Result<Gates> parse_gates(const Strings& required, const Strings& ignored) {
    Gates gates;
    for (const auto& names : required) {
        append(gates.required, split_words(names, ", "));
    }
    for (const auto& typed : ignored) {
        const auto code = parse_enum<Code>(lower(before(typed, ":")));
        if (!code) {
            return api::bad_value("--ignore", typed,
                                  "cpu-only-build, library-missing:cufft64_11.dll, ...");
        }
        gates.ignored.push_back({*code, std::string(after(typed, ":"))});
    }
    return gates;
}

class CheckCommand final : public Subcommand {
public:
    Words words() const override { return Words::Many; }

    void declare(OptionList& options) override {
        options.flag("--all", all_);
        options.flag("--deep", deep_);
        options.list("--on", sites_, true);
        options.flag("--strict", strict_);
        options.list("--require", required_, false);
        options.list("--ignore", ignored_, false);
        declare_machine(options, machine_);
    }

    Result<ExitStatus> run(Invocation& call) override {
        const auto request = request_of(call);
        if (!request) {
            return request.error();
        }
        // The first message takes milliseconds to load, and a core is idle while the check starts.
        [[maybe_unused]] const auto catalogue =
            std::async(std::launch::async | std::launch::deferred,
                       [] { return Message("summary.fix").in(Language::English); });
        const auto result = api::check(call.session, *request);
        if (!result) {
            return result.error();
        }
        return std::visit(
            [&](const auto& diagnosis) -> Result<ExitStatus> {
                const Result<ExitStatus> status = show(call, diagnosis);
                const bool fails =
                    status && *status == ExitStatus::Healthy && strict_ && has_warning(diagnosis);
                return fails ? ExitStatus::ErrorFound : status;
            },
            *result);
    }

private:
    Result<api::CheckRequest> request_of(const Invocation& call) const {
        const Strings& words = call.words;
        const bool many = !all_ && (words.size() > 1 || has_text(call.word(), "*")) &&
                          std::ranges::all_of(words, api::names_report);
        if (all_ && contains(words, "")) {
            return Message("usage.empty-target");
        }
        if (const auto one = call.require_one_word(true); !all_ && !many && !one) {
            return one.error();
        }
        auto gates = parse_gates(required_, ignored_);
        if (!gates) {
            return gates.error();
        }
        return api::CheckRequest{call.target(many || all_ ? "" : call.word(), deep_),
                                 many ? words : Strings(),
                                 sites_,
                                 !call.json,
                                 machine_,
                                 std::move(*gates),
                                 all_ ? std::optional(words) : std::nullopt};
    }

    bool all_ = false;
    bool deep_ = false;
    bool strict_ = false;
    Strings sites_;
    Strings required_;
    Strings ignored_;
    api::MachineFlags machine_;
};

} // namespace

std::unique_ptr<Subcommand> make_check_command() { return std::make_unique<CheckCommand>(); }

} // namespace cudoctor
