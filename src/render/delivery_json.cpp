#include "render/delivery.hpp"
#include "render/json_document.hpp"

namespace cudoctor {
namespace {

void add_delivery(Json& json, const Delivery& delivery) {
    json["folder"] = delivery.folder;
    json["manifest"] = delivery.manifest ? manifest_json(*delivery.manifest) : Json();
}

void add_outlook(Json& json, Outlook outlook) {
    json["runs"] = outlook != Outlook::Fails;
    json["device"] = outlook != Outlook::Fails ? Json(name_of(outlook)) : Json();
}

} // namespace

std::string render_delivery_json(const Delivery& delivery, const Snapshot& snapshot,
                                 const SiteVerdict& verdict, Language language) {
    Json json = document(snapshot.system, verdict.findings, language);
    add_outlook(json, verdict.outlook);
    add_delivery(json, delivery);
    json["snapshot"] = snapshot_json(snapshot);
    return dump(json);
}

std::string render_sites_json(const Delivery& delivery,
                              const std::vector<ReportedMachine>& machines,
                              const std::vector<Outlook>& outlooks, Language language) {
    Json json = fleet_document(machines, language);
    for (std::size_t i = 0; i < machines.size(); ++i) {
        add_outlook(json["machines"][i], outlooks[i]);
        if (!machines[i].snapshot) {
            json["machines"][i]["runs"] = Json();
        }
    }
    add_delivery(json, delivery);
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
