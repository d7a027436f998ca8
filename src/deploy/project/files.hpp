#pragma once

#include <map>
#include <string>

#include "base/message.hpp"
#include "model/inspection.hpp"

namespace cudoctor {

constexpr const char* project_weights = "model/inference.pdiparams";
std::string project_graph(const ModelGraph& graph);

/// Returns the texts of templates/project and sdk/, filled in, by their paths in the project.
std::map<std::string, std::string> project_files(const BuildFacts& sdk, const std::string& sdk_path,
                                                 const InspectedModel& model, Language language);

} // namespace cudoctor
