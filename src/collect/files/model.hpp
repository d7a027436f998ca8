#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/inspection.hpp"
#include "os/host.hpp"

// Finds a Paddle model's graph and weights from either, and reads both. Nothing is unpickled.
namespace cudoctor {

/// Either path may be empty.
InspectedFile inspect_model(const Host& host, const std::string& graph, const std::string& weights);
/// By one of its files, or by the prefix that Paddle's export takes. None if that is no model.
std::optional<InspectedFile> inspect_model_at(const Host& host, const std::string& path);
/// Each once. Checkpoints count only where there is no exported model.
std::vector<InspectedFile> inspect_models_among(const Host& host, const Strings& paths);
/// A graph and a weights file that were named together are meant as one model. None for other
/// items.
std::optional<InspectedFile> inspect_model_pair(const Host& host, const Strings& items);

} // namespace cudoctor
