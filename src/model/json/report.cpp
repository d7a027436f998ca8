#include "model/json/report.hpp"

#include "base/unreadable.hpp"
#include "formats/json_limits.hpp"
#include "model/json/snapshot_json.hpp"

namespace cudoctor {
namespace {

/// Returns the JSON path that breaks an invariant which the rules rely on, or "" if none does.
std::string find_contradiction(const Snapshot& snapshot) {
    for (const auto& consumer : snapshot.consumers) {
        if (!consumer.is_native() && !snapshot.python) {
            return "snapshot.python";
        }
        std::vector<LibraryUse> uses = consumer.libraries;
        for (const auto& variant : consumer.variants) {
            if (snapshot.consumer(variant.other) == nullptr) {
                return "snapshot.frameworks[].circumstances";
            }
            uses.insert(uses.end(), variant.libraries.begin(), variant.libraries.end());
        }
        for (const auto& use : uses) {
            const bool fails_to_link = !use.missing_symbols.empty() ||
                                       !use.undefined_symbols.empty() || use.toolset_needed.known();
            if (use.name.empty() || (fails_to_link && use.chosen() == nullptr)) {
                return "snapshot.frameworks[].libraries";
            }
        }
    }
    return {};
}

Result<Snapshot> read_snapshot(const Json& json, const std::string& path) {
    auto snapshot = snapshot_from_json(json);
    const std::string place = snapshot ? find_contradiction(*snapshot) : snapshot.error();
    if (!place.empty()) {
        return Message("report.damaged").with("path", path).with("place", place);
    }
    return std::move(*snapshot);
}

Result<Json> parse_document(std::string_view text, const std::string& path) {
    if (is_past_json_limits(text)) {
        return unreadable(path, FileError::TooLarge);
    }
    Json json;
    try {
        json = Json::parse(text);
    } catch (const Json::parse_error& error) {
        return Message("report.not-json")
            .with("path", path)
            .with("byte", static_cast<std::int64_t>(error.byte));
    } catch (const Json::exception&) { // A number is too large for a double.
        return Message("report.not-a-report").with("path", path);
    }
    if (!json.is_object() || !json["snapshot"].is_object() ||
        !json["snapshot"].contains("system")) {
        return Message("report.not-a-report").with("path", path);
    }
    const Json& version = json["report_version"];
    if (!version.is_null() && !version.is_number()) {
        return Message("report.damaged").with("path", path).with("place", "report_version");
    }
    if (!version.is_null() && version > report_version) {
        return Message("report.too-new").with("path", path).with("version", version.dump());
    }
    return {std::move(json)};
}

Result<std::vector<CheckedEnvironment>> read_environments(Json& entries, const std::string& path) {
    std::vector<CheckedEnvironment> environments;
    for (Json& entry : entries) {
        if (!entry.is_object() || !entry["name"].is_string() || !entry["path"].is_string()) {
            return Message("report.damaged").with("path", path).with("place", "environments");
        }
        const std::string kind = entry["kind"].is_string() ? entry["kind"].get<std::string>() : "";
        environments.push_back({{.name = entry["name"].get<std::string>(),
                                 .prefix = entry["path"].get<std::string>(),
                                 .manager = parse_enum<Manager>(kind).value_or(Manager::System)},
                                entry["error"].is_string()
                                    ? Message::verbatim(entry["error"].get<std::string>())
                                    : read_snapshot(entry["snapshot"], path)});
    }
    return environments;
}

} // namespace

Result<SavedReport> parse_report(std::string_view text, const std::string& path) {
    auto json = parse_document(text, path);
    auto snapshot = json ? read_snapshot(json->at("snapshot"), path) : json.error();
    if (!snapshot) {
        return snapshot.error();
    }
    auto environments = read_environments((*json)["environments"], path);
    if (!environments) {
        return environments.error();
    }
    SavedReport report{std::move(*snapshot), std::move(*environments)};
    if (json->contains("made_by")) { // `check --json` names no maker, and never redacts.
        const Json& stated = (*json)["redacted"];
        report.is_redacted = stated.is_boolean() ? std::optional(stated.get<bool>()) : std::nullopt;
    }
    return report;
}

} // namespace cudoctor
