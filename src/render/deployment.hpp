#pragma once

#include <string>
#include <vector>

#include "model/deployment.hpp"
#include "model/json/report.hpp"
#include "render/text/text.hpp"

namespace cudoctor {

std::vector<SummaryRow> summarise_bundle(const BundleManifest& manifest, bool verbose);
std::vector<SummaryRow> summarise_project(const BuildFacts& sdk, const std::string& sdk_path,
                                          const InspectedModel& model);

/// `check` on a project or a bundle, on this machine.
std::string render_deployment_text(const Deployment& deployment, const Snapshot& snapshot,
                                   const SiteVerdict& verdict, const TextStyle& style);
std::string render_deployment_json(const Deployment& deployment, const Snapshot& snapshot,
                                   const SiteVerdict& verdict, Language language);
/// The same on reported machines. `own` are the findings that hold on all of them, which each
/// machine's include. There is an outlook for each machine.
std::string render_sites_text(const Deployment& deployment, const Findings& own,
                              const std::vector<ReportedMachine>& machines,
                              const std::vector<RunsOn>& results, const TextStyle& style);
std::string render_sites_json(const Deployment& deployment,
                              const std::vector<ReportedMachine>& machines,
                              const std::vector<RunsOn>& results, Language language);

/// What `new` and `bundle` have made.
struct Creation {
    std::string folder;
    bool written = false;
    Strings files;
    std::optional<BundleManifest> manifest;
    std::vector<SummaryRow> rows;
    Findings findings;
    std::vector<Strings> next_commands;
};
std::string render_creation_text(const Creation& creation, const System& system,
                                 const TextStyle& style);
std::string render_creation_json(const Creation& creation, const System& system, Language language);

} // namespace cudoctor
