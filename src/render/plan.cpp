#include "render/plan.hpp"

#include "base/encoding.hpp"
#include "model/describe.hpp"
#include "render/json/document.hpp"
#include "render/shell/command_line.hpp"

namespace cudoctor {
namespace {

Message describe_machine(const Snapshot& machine, const PackagePlan& plan) {
    const MachineFacts site = facts_of(machine);
    std::string system = site.os == Os::Windows ? "Windows" : "Linux";
    std::vector<Message> parts{Message::verbatim(machine.system.wsl ? "WSL2" : system)};
    parts.push_back(site.gpu.empty()
                        ? Message("summary.no-gpu")
                        : describe_gpu({.name = site.gpu, .capabilities = site.capabilities}));
    if (!site.gpu.empty() && machine.driver.version.known()) {
        parts.push_back(Message("plan.driver").with("version", machine.driver.version));
    }
    if (plan.python.known()) {
        parts.push_back(Message::verbatim("Python " + plan.python.text()));
    }
    return Message("plan.for").with("machine", Message::list(std::move(parts)));
}

Strings others_of(const PackagePlan& plan) {
    Strings texts;
    for (const auto& other : plan.others) {
        texts.push_back(requirement_text(other));
    }
    return texts;
}

std::string describe_set(const PackagePlan& plan, const TextStyle& style) {
    const Message heading =
        plan.device == Device::Cuda ? Message("plan.on-gpu") : Message("plan.on-cpu");
    std::string text = "\n" + (plan.builds.empty() ? "" : render_line(heading, style));
    for (const Build* build : plan.builds) {
        const std::string name = build->package + " " + build->version;
        const Version& cuda = variant_of(*build, plan.builds).cuda;
        text += render_line(
            cuda.known() ? Message("summary.for-cuda").with("version", name).with("cuda", cuda)
                         : Message::verbatim(name),
            style, "  ");
    }
    if (!plan.others.empty()) {
        text += render_line(Message("plan.others").with("packages", others_of(plan)), style);
    }
    return text;
}

} // namespace

std::string render_plan_text(const PlanReport& report, const TextStyle& style) {
    const System& system = report.machine.system;
    std::string text = render_line(describe_machine(report.machine, report.plan), style);
    if (report.plan.device) {
        text += describe_set(report.plan, style) + '\n';
    }
    for (std::size_t i = 0; i < report.steps.size(); ++i) {
        if (i == 0 || report.steps[i].text != report.steps[i - 1].text) {
            text += render_line(report.steps[i].text, style);
        }
        if (const std::string command = shell_line(report.steps[i].action, system.shell, system.os);
            !command.empty()) {
            text += "  " + printable(command) + '\n';
        }
    }
    if (!report.plan.rejections.empty()) {
        text += "\n" + render_line(Message("plan.not-newer"), style);
    }
    for (const auto& rejection : report.plan.rejections) {
        text += render_line(describe_rejection(rejection), style, "  ");
    }
    return text + render_findings(system, report.findings, style);
}

std::string render_plan_json(const PlanReport& report, Language language) {
    const PackagePlan& plan = report.plan;
    Json json = document(report.machine.system, report.findings, language);
    json["device"] = plan.device ? Json(plan.device == Device::Cuda ? "gpu" : "cpu") : Json();
    json["python"] = or_null(plan.python.text());
    json["packages"] = Json::array();
    for (const Build* build : plan.builds) {
        const Build& variant = variant_of(*build, plan.builds);
        json["packages"].push_back({{"name", build->package},
                                    {"version", build->version},
                                    {"cuda", or_null(variant.cuda.text())},
                                    {"cudnn", or_null(build->cudnn.text())},
                                    {"index", or_null(variant.index())},
                                    {"pin", build->url.empty() ? Json(build->pin()) : Json()},
                                    {"confirmed", !build->unconfirmed && build->like.empty()}});
    }
    json["others"] = others_of(plan);
    json["steps"] = fix_json(report.steps, report.machine.system, language);
    json["rejected"] = Json::array();
    for (const auto& rejection : plan.rejections) {
        json["rejected"].push_back({{"name", rejection.product->id},
                                    {"versions", rejection.versions},
                                    {"cuda", or_null(rejection.cuda.text())},
                                    {"reason", rejection.misfit.reason.in(language)}});
    }
    return dump(json);
}

std::string render_requirements(const PlanReport& report, Language language) {
    const auto comment = [&](const Message& words) { return render_line(words, {language}, "# "); };
    std::string text = comment(describe_machine(report.machine, report.plan));
    for (const auto& finding : report.findings) {
        text += comment(finding.message);
    }
    for (const auto& step : report.steps) {
        if (command_of(step.action).empty()) {
            text += comment(step.text);
        } else if (const auto* const manual = std::get_if<Manual>(&step.action);
                   manual != nullptr && manual->changes_environment) {
            text += comment(step.text) + comment(Message::verbatim(join(manual->command, " ")));
        }
    }
    for (const auto& step : report.steps) {
        const auto* const install = std::get_if<InstallPackages>(&step.action);
        for (const auto& argument : install != nullptr ? install->arguments() : Strings()) {
            // A requirements file has one main index. The pins' suffixes select among extra ones.
            text += argument.starts_with("--")
                        ? replace_all(argument, "--index", "--extra-index") + " "
                        : argument + "\n";
        }
    }
    return text;
}

} // namespace cudoctor
