#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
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
    /// True if the wheel of its libraries serves as its archive, because it has no manifests.
    bool unpacks_wheel = false;
};

/// A part of a CUDA toolkit. It has one of the `keys` in a manifest, depending on the release.
struct ToolkitPart {
    Strings keys;
    std::string extra;  ///< This extra of NVIDIA's package cuda-toolkit installs it, if any does.
    std::string folder; ///< Its files go into this folder of the toolkit. "" is the root.
    bool is_required = false;
};
const std::vector<ToolkitPart>& toolkit_parts();
/// NVIDIA offers nvcc in archives, and in wheels, from these CUDA versions on.
Version first_toolkit_in_archives();
Version first_toolkit_in_wheels();

const Downloadable* find_downloadable(std::string_view component);
/// Returns the name of the component's package on PyPI, for a release that may be unknown.
std::string package_for_cuda(const Downloadable& source, const Version& release, int cuda_major);
const std::string& nvidia_download_site();
const std::string& nvidia_package_index();
/// Returns the releases that agree with `wanted` in all the parts that both have, newest first.
std::vector<Version> releases_matching(std::vector<Version> releases, const Version& wanted);

} // namespace cudoctor
