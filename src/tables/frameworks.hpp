#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/message.hpp"
#include "tables/libraries.hpp"

namespace cudoctor {

/// The range includes `since` and excludes `before`. An unknown version leaves that end open.
struct ReleaseRange {
    Version since;
    Version before;

    bool holds(const Version& release) const;
};

struct NamedLoad {
    std::string stem;
    Feature feature = Feature::Gpu;
};

struct DefaultBuild {
    Version cuda;
    Version cudnn;
};

/// The traits in which frameworks differ. data/frameworks.toml explains the fields.
struct FrameworkProfile {
    struct Load {
        NamedLoad load;
        ReleaseRange releases;
        std::optional<Os> os;
    };
    struct Index {
        ReleaseRange releases;
        std::string marker;
        Strings options;
    };

    std::string id; ///< The id is empty for a consumer that the table does not list.
    std::string title;
    std::string module;
    Strings packages;
    std::string gpu_package;
    std::string conda_package;
    std::string page;
    Strings extensions;
    Strings own_libraries;
    Strings namespaces;
    std::vector<Load> loads;
    std::vector<std::pair<Version, DefaultBuild>> defaults;
    std::vector<Index> indexes;
    std::vector<std::pair<std::string, ReleaseRange>> ignored_variables;
    std::string binds;
    std::string package_for_cuda;
    std::optional<Version> no_windows_gpu_since;
    Version incompatible_before;
    bool serves_cpu_too = false;
    bool has_cpu_builds = false;
    bool compiles_extensions = false;
    bool refuses_older_cudnn = false;
    bool few_kernels = false;
    bool one_kernel_library = false;
    bool brings_its_libraries = false;
    bool brings_main_cudnn = false;
    bool opens_unversioned_names = false;
    bool cuda_in_post_release = false;
    std::optional<Message> without_avx;
    std::optional<Message> on_missing_library;
    std::optional<Message> on_missing_windows_cudnn;
    std::optional<Message> on_windows_cpu_build;

    bool is_known() const { return !id.empty(); }
    /// Returns the libraries that a release opens by name.
    std::vector<NamedLoad> named_loads(const Version& release, Os os) const;
    /// Returns the CUDA and cuDNN of a release on PyPI, which are unknown beyond the table.
    DefaultBuild default_build(const Version& release) const;
    /// Returns the CUDA that a GPU package's version, such as "1.8.5.post107", implies, if any.
    Version cuda_of_version(std::string_view version) const;
};

/// The profiles are in the order of the table.
const std::vector<FrameworkProfile>& framework_profiles();
/// Returns an empty profile for an id that the table does not list.
const FrameworkProfile& profile_of(std::string_view id);
const FrameworkProfile* framework_of_package(std::string_view package);
/// Returns the framework whose own library has this file name, or null.
const FrameworkProfile* framework_of_library(std::string_view file_name);

} // namespace cudoctor
