#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/version.hpp"

namespace cudoctor {

/// A component that `install` can download by name. See data/downloads.toml.
struct Downloadable {
    std::string component;
    std::string licence;
    std::string folder; ///< The folder of its manifests, or empty if it has no archives.
    std::string key;    ///< The component's key in a manifest.
    std::vector<Version> releases;
    bool part_of_cuda = false; ///< True if the component's releases are numbered as CUDA's.
    std::string wheel;         ///< The package name without -cuNN, or empty for a part of CUDA.
};

const Downloadable* find_downloadable(std::string_view component);
const std::string& nvidia_download_site();
/// Returns the releases that agree with `wanted` in all the parts that both have, newest first.
std::vector<Version> releases_matching(std::vector<Version> releases, const Version& wanted);

} // namespace cudoctor
