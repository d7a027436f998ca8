#include "render/json/json.hpp"

#include <algorithm>
#include <set>

#include "render/json/document.hpp"
#include "render/shell/command_line.hpp"

namespace cudoctor {
namespace {

constexpr int schema_version = 1;

Json step_json(const FixStep& step, const System& system, Language language) {
    const std::string line = shell_line(step.action, system.shell, system.os);
    Json json{{"text", step.text.in(language)},
              {"command", command_of(step.action)},
              {"line", or_null(line)},
              {"alternative", step.alternative}};
    if (const auto* change = std::get_if<ChangeVariable>(&step.action)) {
        json["variable"] = {
            {"action", name_of(change->how)}, {"name", change->name}, {"value", change->value}};
    } else if (const auto* rename = std::get_if<RenameFile>(&step.action)) {
        json["rename"] = {{"from", rename->from}, {"to", rename->to}};
    }
    return json;
}

void add_finding(Json& list, std::set<std::string>& ids, const Finding& finding, const Json& cause,
                 const System& system, Language language) {
    // Two findings may have the same id, for example two notes on one package.
    std::string id = finding.id();
    for (int number = 2; ids.contains(id); ++number) {
        id = finding.id() + "#" + std::to_string(number);
    }
    ids.insert(id);
    Json evidence = Json::array();
    for (const auto& item : finding.evidence) {
        const Message text = item.details.empty() ? item.text : Message::list(item.details);
        evidence.push_back(Message("summary.labelled")
                               .with("label", Message::of("evidence", item.kind))
                               .with("text", text)
                               .in(language));
    }
    list.push_back({{"id", id},
                    {"code", name_of(finding.code)},
                    {"severity", name_of(finding.severity)},
                    {"subject", finding.subject},
                    {"message", finding.message.in(language)},
                    {"evidence", std::move(evidence)},
                    {"caused_by", cause.value("code", Json())},
                    {"cause_id", cause.value("id", Json())},
                    {"fix", fix_json(finding.fix, system, language)}});
    for (const auto& consequence : finding.consequences) {
        add_finding(list, ids, consequence, {{"code", name_of(finding.code)}, {"id", id}}, system,
                    language);
    }
}

Json loads_json(const std::vector<LoadOf>& loads) {
    Json list = Json::array();
    for (const auto& [consumer, use] : loads) {
        list.push_back(use_json(*use));
        list.back()["framework"] = consumer->id;
    }
    return list;
}

} // namespace

std::string dump(const Json& json) {
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

Json document(const System& system, const Findings& findings, Language language) {
    Json list = Json::array();
    std::set<std::string> ids;
    for (const auto& finding : findings) {
        add_finding(list, ids, finding, Json::object(), system, language);
    }
    return {{"schema", schema_version}, {"findings", std::move(list)}};
}

Json fix_json(const Fix& fix, const System& system, Language language) {
    Json steps = Json::array();
    for (const auto& step : fix) {
        steps.push_back(step_json(step, system, language));
    }
    return steps;
}

std::string render_json(const Snapshot& snapshot, const Findings& findings, Language language) {
    Json json = document(snapshot.system, findings, language);
    json["snapshot"] = snapshot_json(snapshot);
    return dump(json);
}

std::string render_which_json(const System& system, const std::vector<LoadOf>& loads,
                              const Findings& findings, Language language) {
    Json json = document(system, findings, language);
    const Json libraries = loads_json(loads);
    json["path"] = loads.empty() ? Json() : libraries[0]["path"];
    json["candidates"] = loads.empty() ? Json::array() : libraries[0]["candidates"];
    json["brings"] = Json::array();
    if (!loads.empty()) {
        for (const LibraryUse* use :
             loads[0].consumer->brought_by(*loads[0].use, Paths(system.os))) {
            json["brings"].push_back(use_json(*use));
        }
    }
    json["libraries"] = libraries;
    return dump(json);
}

std::string render_deps_json(const System& system, const std::vector<LoadOf>& loads,
                             const Findings& findings, Language language) {
    Json json = document(system, findings, language);
    json["libraries"] = loads_json(loads);
    return dump(json);
}

std::string render_log_json(const LogReading& reading, const System& system,
                            const Findings& findings, Language language) {
    Json json = document(system, findings, language);
    Json snapshot = snapshot_json(reading.facts);
    Json& facts = json["facts"];
    facts["os"] = reading.os_known ? snapshot["system"]["os"] : Json();
    snapshot["driver"].erase("probes");
    for (const char* key : {"driver", "gpus", "toolkits", "python", "frameworks"}) {
        facts[key] = std::move(snapshot[key]);
    }
    facts["cudnn"] = reading.cudnn.known() ? Json(reading.cudnn.text()) : Json();
    facts["statuses"] = Json::array();
    for (const auto& status : reading.statuses) {
        facts["statuses"].push_back(
            {{"family", status.family}, {"number", status.number}, {"name", status.name}});
    }
    const auto& ending = reading.ending;
    facts["exit_status"] = ending && !ending->by_signal ? Json(ending->status) : Json();
    facts["signal"] = ending && ending->by_signal ? Json(ending->status) : Json();
    json["conclusive"] =
        ending || std::ranges::count(findings, Severity::Error, &Finding::severity) > 0;
    return dump(json);
}

Json fleet_document(const std::vector<ReportedMachine>& machines, Language language) {
    Json json = document({}, {}, language);
    for (const auto& machine : machines) {
        const System system = machine.snapshot ? machine.snapshot->system : System();
        Json findings = document(system, machine.findings, language)["findings"];
        json["machines"].push_back(
            {{"name", machine.name},
             {"path", machine.path},
             {"error", machine.snapshot ? Json() : Json(machine.snapshot.error().in(language))},
             {"findings", findings}});
        for (auto& finding : findings) {
            finding["machine"] = machine.name;
            json["findings"].push_back(std::move(finding));
        }
    }
    return json;
}

std::string render_fleet_json(const std::vector<ReportedMachine>& machines, Language language) {
    return dump(fleet_document(machines, language));
}

std::string render_report_json(const Snapshot& snapshot, const Findings& findings,
                               std::string_view made_by, std::optional<bool> is_redacted,
                               Language language) {
    Json json{{"report_version", report_version}, {"made_by", made_by}};
    if (is_redacted) {
        json["redacted"] = *is_redacted;
    }
    json.update(document(snapshot.system, findings, language));
    json["snapshot"] = snapshot_json(snapshot);
    return dump(json);
}

std::string render_saved_json(const System& system, const Findings& findings,
                              const std::string& path, Language language) {
    Json json = document(system, findings, language);
    json["path"] = path;
    return dump(json);
}

std::string render_pages_json(const std::vector<CodePage>& pages) {
    Json json = document({}, {}, {});
    for (const auto& page : pages) {
        json["pages"].push_back({{"code", page.code},
                                 {"title", page.title},
                                 {"what", page.what},
                                 {"why", page.why},
                                 {"fix", page.fix}});
    }
    return dump(json);
}

std::string render_json_error(const Message& error, Language language) {
    Json json = document({}, {}, language);
    json["error"] = error.in(language);
    return dump(json);
}

} // namespace cudoctor
