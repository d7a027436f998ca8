#include "render/environments.hpp"

#include "render/json/document.hpp"

namespace cudoctor {
namespace {

Json survey_document(const std::vector<CheckedEnvironment>& environments, bool with_snapshots,
                     Language language) {
    Json json = document({}, {}, language);
    json["environments"] = Json::array();
    for (const auto& one : environments) {
        const System system = one.snapshot ? one.snapshot->system : System();
        Json findings = document(system, one.findings, language)["findings"];
        Json entry{{"name", one.found.name},
                   {"path", one.found.prefix},
                   {"kind", name_of(one.found.manager)},
                   {"target", or_null(one.found.target)},
                   {"verdict", name_of(one.health())},
                   {"frameworks", one.snapshot ? framework_titles(*one.snapshot) : Strings()},
                   {"error", one.snapshot ? Json() : Json(one.snapshot.error().in(language))},
                   {"findings", findings}};
        if (with_snapshots && one.snapshot) {
            entry["snapshot"] = snapshot_json(*one.snapshot);
        }
        json["environments"].push_back(std::move(entry));
        for (auto& finding : one.health() == Health::NoFramework ? Json::array() : findings) {
            finding["environment"] = one.found.prefix;
            json["findings"].push_back(std::move(finding));
        }
    }
    return json;
}

} // namespace

std::string render_survey_json(const Survey& survey, Language language) {
    Json json = survey_document(survey.environments, false, language);
    json["silent_folders"] = survey.silent;
    json["unfinished_folders"] = survey.unfinished;
    return dump(json);
}

std::string render_survey_report(const Snapshot& machine,
                                 const std::vector<CheckedEnvironment>& environments,
                                 std::string_view made_by, std::optional<bool> is_redacted,
                                 Language language) {
    Json json{{"report_version", report_version}, {"made_by", made_by}};
    if (is_redacted) {
        json["redacted"] = *is_redacted;
    }
    json.update(survey_document(environments, true, language));
    json["snapshot"] = snapshot_json(machine);
    return dump(json);
}

} // namespace cudoctor
