#pragma once

#include <string>

#include "apply/context.hpp"
#include "model/deployment.hpp"

namespace cudoctor {

struct ProjectRequest {
    std::string folder;
    std::string sdk;   ///< A folder or an archive.
    std::string model; ///< A folder, one of its files, or their prefix.
    Language language = Language::English;
    bool dry_run = false;
};

struct NewProject {
    InspectedFile sdk;
    InspectedFile model;
    Strings files; ///< Within the folder, an unpacked SDK's apart.
    Findings findings;
};

/// Throws Failure, with nothing written.
NewProject create_project(const RepairContext& context, const ProjectRequest& request);

} // namespace cudoctor
