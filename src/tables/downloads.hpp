#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/version.hpp"

namespace cudoctor {

/// A component that `install` gets by its name. See data/downloads.toml.
struct Downloadable {
    std::string component;
    std::string licence;
    std::string folder; ///< Of its manifests; empty if it has no archives.
    std::string key;    ///< In a manifest.
    std::vector<Version> releases;
    bool part_of_cuda = false; ///< Its releases are CUDA's.
    std::string wheel;         ///< Without its -cuNN; empty for a part of CUDA.
};

const std::vector<Downloadable>& downloadables();
const Downloadable* find_downloadable(std::string_view component);
const std::string& nvidia_download_site();
/// Those that start as `wanted` does, or that it starts with, the newest first.
std::vector<Version> releases_matching(std::vector<Version> releases, const Version& wanted);

} // namespace cudoctor
