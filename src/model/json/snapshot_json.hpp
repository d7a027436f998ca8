#pragma once

// A heavy header: include it only from the files that read or write JSON.
#include <functional>

#include <nlohmann/json.hpp>

#include "base/result.hpp"
#include "model/deployment.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

using Json = nlohmann::ordered_json;
using TextFilter = std::function<std::string(const std::string&)>;

/// The `snapshot` of docs/json.md. What is unknown is null. `filter` rewrites every path, name and
/// value, and no key or keyword.
Json snapshot_json(const Snapshot& snapshot, const TextFilter& filter = {});
/// One of a framework's `libraries` in it.
Json use_json(const LibraryUse& use);
/// The way back, which loses nothing. An absent key keeps its default, and an unknown one is
/// ignored. The error is the place of a value that cannot be right.
Result<Snapshot, std::string> snapshot_from_json(const Json& json);

Json manifest_json(const BundleManifest& manifest);

} // namespace cudoctor
