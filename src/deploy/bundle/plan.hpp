#pragma once

#include <map>
#include <string>

#include "base/message.hpp"
#include "model/deployment.hpp"
#include "model/finding.hpp"
#include "os/host.hpp"

// What goes into a bundle. Nothing here writes.
namespace cudoctor {

struct BundleRequest {
    std::string program;
    std::string folder;
    Strings library_folders; ///< Searched before the usual ones.
    Strings additions;       ///< Libraries that it opens, other files, and folders.
    Version cuda;            ///< Where no file tells.
    bool forced = false;
    bool dry_run = false;
    std::string made_by;
};

struct BundleSource {
    std::string path;
    std::uint64_t rpath_tag_at = 0; ///< Of an RPATH that would lead out of the bundle.
    std::string text;               ///< The content, where there is no path.
};

struct BundlePlan {
    BundleManifest manifest;                     ///< Without hashes.
    std::map<std::string, BundleSource> sources; ///< Of each file that is no link.
    Findings findings;
};

Result<BundlePlan> plan_bundle(const Host& host, const BundleRequest& request);

} // namespace cudoctor
