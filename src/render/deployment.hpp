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

/// Renders `check` of a project or a bundle on this machine.
std::string render_deployment_text(const Deployment& deployment, const Snapshot& snapshot,
                                   const SiteVerdict& verdict, const TextStyle& style);
std::string render_deployment_json(const Deployment& deployment, const Snapshot& snapshot,
                                   const SiteVerdict& verdict, Language language);
/// Renders `check` of a project or a bundle on reported machines, each with an entry in `results`.
/// `own` holds the machine-independent findings, which each machine's findings also include.
std::string render_sites_text(const Deployment& deployment, const Findings& own,
                              const std::vector<ReportedMachine>& machines,
                              const std::vector<RunsOn>& results, const TextStyle& style);
std::string render_sites_json(const Deployment& deployment,
                              const std::vector<ReportedMachine>& machines,
                              const std::vector<RunsOn>& results, Language language);

/// The result of `new` or `bundle`.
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
