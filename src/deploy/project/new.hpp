#pragma once

#include <string>

#include "apply/context.hpp"
#include "model/deployment.hpp"

namespace cudoctor {

struct ProjectRequest {
    std::string folder;
    std::string sdk;   ///< The SDK is a folder or an archive.
    std::string model; ///< The model is a folder, one of its files, or their common prefix.
    Language language = Language::English;
    bool dry_run = false;
};

struct NewProject {
    InspectedFile sdk;
    InspectedFile model;
    Strings files; ///< The paths are relative to the folder, and omit the unpacked SDK.
    Findings findings;
};

/// Throws Failure and writes nothing on error.
NewProject create_project(const RepairContext& context, const ProjectRequest& request);

} // namespace cudoctor
