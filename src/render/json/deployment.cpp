#include "render/deployment.hpp"
#include "render/json/document.hpp"

namespace cudoctor {
namespace {

void add_deployment(Json& json, const Deployment& deployment) {
    json["folder"] = deployment.folder;
    json["manifest"] = deployment.manifest ? manifest_json(*deployment.manifest) : Json();
}

void add_runs_on(Json& json, RunsOn runs_on) {
    json["runs"] = runs_on != RunsOn::Fails;
    json["device"] = runs_on != RunsOn::Fails ? Json(name_of(runs_on)) : Json();
}

} // namespace

std::string render_deployment_json(const Deployment& deployment, const Snapshot& snapshot,
                                   const SiteVerdict& verdict, Language language) {
    Json json = document(snapshot.system, verdict.findings, language);
    add_runs_on(json, verdict.runs_on);
    add_deployment(json, deployment);
    json["snapshot"] = snapshot_json(snapshot);
    return dump(json);
}

std::string render_sites_json(const Deployment& deployment,
                              const std::vector<ReportedMachine>& machines,
                              const std::vector<RunsOn>& results, Language language) {
    Json json = fleet_document(machines, language);
    for (std::size_t i = 0; i < machines.size(); ++i) {
        add_runs_on(json["machines"][i], results[i]);
        if (!machines[i].snapshot) {
            json["machines"][i]["runs"] = Json();
        }
    }
    add_deployment(json, deployment);
    return dump(json);
}

std::string render_creation_json(const Creation& creation, const System& system,
                                 Language language) {
    Json json = document(system, creation.findings, language);
    json["folder"] = creation.folder;
    json["written"] = creation.written;
    json["files"] = Json::array();
    for (const auto& path : creation.files) {
        json["files"].push_back({{"path", path}});
    }
    if (creation.manifest) {
        Json manifest = manifest_json(*creation.manifest);
        json["files"] = manifest["files"];
        json["manifest"] = std::move(manifest);
    }
    return dump(json);
}

} // namespace cudoctor
