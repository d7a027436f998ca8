#include "mcp/tools.hpp"

#include "api/change.hpp"
#include "api/check.hpp"
#include "api/diff.hpp"
#include "api/explain.hpp"
#include "api/inspect.hpp"
#include "api/loads.hpp"
#include "api/plan.hpp"
#include "collect/machine/system.hpp"
#include "render/deployment.hpp"
#include "render/difference.hpp"
#include "render/environments.hpp"
#include "render/inspection.hpp"
#include "render/json/brief.hpp"
#include "render/json/json.hpp"
#include "render/pins.hpp"
#include "render/plan.hpp"
#include "render/repair.hpp"

namespace cudoctor::mcp {
namespace {

class Call {
public:
    Call(const ToolContext& context, const Arguments& arguments)
        : session_(context.session), options_(context.options), language_(context.language),
          arguments_(&arguments) {
        options_.driver_answers =
            std::make_shared<DriverAnswers>(); // The machine may have changed.
    }

    Result<std::string> check() const {
        const auto result =
            api::check(*session_, {.target = target("target"), .machine = machine()});
        if (!result) {
            return result.error();
        }
        return std::visit([&](const auto& diagnosis) { return show(diagnosis); }, *result);
    }

    Result<std::string> explain() const {
        const Host& host = *session_->host;
        const std::string log = text("log").value_or("");
        const bool is_file = !has_text(log, "\n") && host.is_file(host.absolute(log));
        auto reading = is_file ? api::read_log(host, host.absolute(log), "", log)
                               : api::read_log_bytes(log, "log");
        if (!reading) {
            return reading.error();
        }
        std::optional<Snapshot> snapshot;
        if (text("target")) {
            auto seen =
                api::look_at(*session_, api::with_failing_modules(target("target"), *reading));
            if (!seen) {
                return seen.error();
            }
            snapshot = std::move(*seen);
        }
        const auto [read, system, findings] =
            api::explain(host, std::move(*reading), snapshot, options_.shell);
        return render_brief(render_log_json(read, system, findings, language_), language_,
                            verdict_of_log(read, findings), summarise_log(read));
    }

    Result<std::string> plan() const {
        const auto report = api::plan(
            *session_, {arguments_->at("packages"), PlanFormat::Pip, target("target"), machine()});
        return report ? render_brief(render_plan_json(*report, language_), language_)
                      : Result<std::string>(report.error());
    }

    Result<std::string> inspect() const {
        const auto result =
            api::inspect(*session_, {arguments_->at("files"), false, target("target"), machine()});
        if (!result) {
            return result.error();
        }
        return render_brief(render_inspection_json(result->inspection,
                                                   result->machine.snapshot.system,
                                                   result->assessment, language_),
                            language_);
    }

    Result<std::string> which() const {
        const auto report = api::which(*session_, target("target"), text("name").value_or(""));
        if (!report) {
            return report.error();
        }
        return render_brief(
            render_which_json(report->snapshot->system, report->loads, report->findings, language_),
            language_);
    }

    Result<std::string> diff() const {
        const auto difference = api::diff(*session_, target("before"), target("after"));
        return difference ? render_brief(render_difference_json(*difference, language_), language_)
                          : Result<std::string>(difference.error());
    }

    /// The change is only planned, and is never applied.
    Result<std::string> fix() const {
        const auto change =
            api::fix(*session_, {.download = {.measures = false}}, target("target").collect);
        if (!change) {
            return change.error();
        }
        System system = collect_system(*session_->host);
        system.shell = options_.shell.value_or(system.shell);
        return render_brief(render_repair_json(system, change->report(), language_), language_,
                            Message("mcp.dry-run"));
    }

private:
    std::optional<std::string> text(const std::string& name) const {
        const auto found = arguments_->find(name);
        return found != arguments_->end() ? std::optional(found->second.front()) : std::nullopt;
    }

    /// Standard input carries the protocol, so "-" must not stand for it.
    api::Target target(const std::string& name) const {
        api::Target target{options_};
        target.collect.target = text(name) == "-" ? "./-" : text(name).value_or("");
        return target;
    }

    api::MachineFlags machine() const {
        return {.os = text("os"),
                .gpu = text("gpu"),
                .driver = text("driver"),
                .python = text("python_version")};
    }

    std::string show(const api::Diagnosis& diagnosis) const {
        const auto& [snapshot, findings] = diagnosis;
        return render_brief(render_saved_json(snapshot.system, findings, {}, language_), language_,
                            headline_of(snapshot, findings), summarise(snapshot, false));
    }
    std::string show(const PinsDiagnosis& pins) const {
        return render_brief(render_pins_json(pins, language_), language_, headline_of(pins),
                            summarise(pins));
    }
    std::string show(const api::DeploymentDiagnosis& diagnosis) const {
        return render_brief(render_deployment_json(diagnosis.deployment, diagnosis.snapshot,
                                                   diagnosis.verdict, language_),
                            language_);
    }
    std::string show(const Survey& survey) const {
        return render_brief(render_survey_json(survey, language_), language_);
    }
    std::string show(const auto& fleet) const {
        return render_brief(render_fleet_json(fleet.machines, language_), language_);
    }

    const api::Session* session_;
    CollectOptions options_;
    Language language_;
    const Arguments* arguments_;
};

} // namespace

Result<std::string> call_tool(const ToolContext& context, const std::string& name,
                              const Arguments& arguments) {
    static const std::map<std::string, Result<std::string> (Call::*)() const> tools{
        {"check", &Call::check},     {"explain", &Call::explain}, {"plan", &Call::plan},
        {"inspect", &Call::inspect}, {"which", &Call::which},     {"diff", &Call::diff},
        {"fix", &Call::fix}};
    return (Call(context, arguments).*tools.at(name))();
}

} // namespace cudoctor::mcp
