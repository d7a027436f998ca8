#pragma once

// This header is slow to compile. Include it only in files that read or write JSON.
#include <functional>

#include <nlohmann/json.hpp>

#include "base/result.hpp"
#include "model/deployment.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

using Json = nlohmann::ordered_json;
using TextFilter = std::function<std::string(const std::string&)>;

/// Returns the `snapshot` object of docs/reference/json.md, with null for unknown values. `filter`
/// rewrites every path, name and value, but no key or keyword.
Json snapshot_json(const Snapshot& snapshot, const TextFilter& filter = {});
/// Returns one entry of a framework's `libraries` list.
Json use_json(const LibraryUse& use);
/// Adds the lists `cubins` and `ptx`.
void add_targets(Json& json, const std::vector<GpuTarget>& targets);
/// Reverses `snapshot_json` without loss. A missing key keeps its default, and an unknown key is
/// ignored. The error is the JSON path of an invalid value.
Result<Snapshot, std::string> snapshot_from_json(const Json& json);

Json manifest_json(const BundleManifest& manifest);

} // namespace cudoctor
