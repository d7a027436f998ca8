#pragma once

#include <map>
#include <string>

#include "base/message.hpp"
#include "model/deployment.hpp"
#include "model/finding.hpp"
#include "os/host.hpp"

// This file decides what goes into a bundle. It writes nothing.
namespace cudoctor {

struct BundleRequest {
    std::string program;
    std::string folder;
    Strings library_folders; ///< These folders are searched before the usual ones.
    Strings additions;       ///< Additions are run-time libraries, data files and folders.
    Version cuda;            ///< The user gives this CUDA version when the files do not show it.
    bool forced = false;
    bool dry_run = false;
    std::string made_by;
};

struct BundleSource {
    std::string path;
    std::uint64_t rpath_tag_at = 0; ///< An RPATH tag that must be demoted is at this file offset.
    std::string text;               ///< The file gets this content if `path` is empty.
};

struct BundlePlan {
    BundleManifest manifest;                     ///< The hashes are added when files are written.
    std::map<std::string, BundleSource> sources; ///< Each file that is not a link has a source.
    Findings findings;
};

Result<BundlePlan> plan_bundle(const Host& host, const BundleRequest& request);

} // namespace cudoctor
