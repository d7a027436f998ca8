#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/inspection.hpp"
#include "os/host.hpp"

// These functions read a Paddle model's graph and weights, given either file. Nothing is unpickled.
namespace cudoctor {

/// Either path may be empty.
InspectedFile inspect_model(const Host& host, const std::string& graph, const std::string& weights);
/// Finds a model by one of its files or by its export prefix. Returns nothing if there is none.
std::optional<InspectedFile> inspect_model_at(const Host& host, const std::string& path);
/// Returns each model once. Checkpoints count only if there is no exported model.
std::vector<InspectedFile> inspect_models_among(const Host& host, const Strings& paths);
/// Reads two items as one model if they are a graph and a weights file; otherwise returns nothing.
std::optional<InspectedFile> inspect_model_pair(const Host& host, const Strings& items);

} // namespace cudoctor
