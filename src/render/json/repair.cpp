#include "render/repair.hpp"
#include "render/json/document.hpp"

namespace cudoctor {
namespace {

Json toolkits_json(const std::vector<ToolkitChoice>& choices) {
    Json list = Json::array();
    for (const auto& choice : choices) {
        Json cudnn = Json::array();
        for (const auto& file : choice.cudnn) {
            cudnn.push_back({{"version", or_null(file.version.text())}, {"path", file.path}});
        }
        list.push_back({{"version", or_null(choice.toolkit.version.text())},
                        {"path", choice.toolkit.folder},
                        {"active", choice.active},
                        {"cudnn", std::move(cudnn)}});
    }
    return list;
}

Json changes_json(const std::vector<RecordedChange>& changes) {
    Json list = Json::array();
    for (const auto& change : changes) {
        list.push_back({{"id", change.id},
                        {"state", name_of(change.state)},
                        {"time", change.time},
                        {"command", change.command},
                        {"backup_bytes", change.backup_bytes}});
    }
    return list;
}

} // namespace

std::string render_repair_json(const System& system, const RepairReport& report,
                               Language language) {
    Json json = document(system, report.findings, language);
    json["steps"] = fix_json(report.steps, system, language);
    json["change"] = or_null(report.change);
    json["files"] = report.files;
    json["loaded"] = Json::array();
    for (const auto& [path, version] : report.loaded) {
        json["loaded"].push_back({{"path", path}, {"version", or_null(version)}});
    }
    json["notes"] = Json::array();
    for (const auto& note : report.notes) {
        json["notes"].push_back(note.in(language));
    }
    if (report.toolkits) {
        json["toolkits"] = toolkits_json(*report.toolkits);
    }
    if (report.changes) {
        json["changes"] = changes_json(*report.changes);
    }
    if (report.error) {
        json["error"] = report.error->in(language);
    }
    return dump(json);
}

} // namespace cudoctor
