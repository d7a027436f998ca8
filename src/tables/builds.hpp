#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tables/packages.hpp"

// These tables join data/builds.toml, which explains the fields, with data/releases.toml.
namespace cudoctor {

/// A product is the thing that a user asks for, whichever package provides it.
struct Product {
    std::string id;
    std::string title;
    Strings names;
    std::string framework; ///< The id is empty for a companion or an archive.
    std::string anchor;    ///< The product whose build this one must match (torch for torchvision).
    bool needs_avx = false;
    bool is_archive = false;
};
const std::vector<Product>& products();
/// Returns the product with this id, alias or package name, or null.
const Product* find_product(std::string_view name);

/// The tables list Paddle Inference's archives under this package name.
constexpr const char* sdk_package = "paddle-inference";

/// One installable wheel or archive.
struct Build {
    const Product* product = nullptr;
    std::string package;
    std::string version;
    Os os = Os::Linux;
    Version first_python; ///< The Python range is unknown for an archive.
    Version last_python;
    Version glibc;
    Version cuda; ///< The version is unknown for a CPU build.
    Version cudnn;
    std::vector<GpuTarget> targets;
    Version oldest_gpu; ///< This range replaces `targets`. Its upper end may be unknown.
    Version newest_gpu;
    std::string local;
    std::string extra;
    Strings options;
    std::string url;
    Strings needs;
    std::vector<Dependency> dependencies; ///< The dependencies include `pins`.
    Strings pins;
    bool unconfirmed = false;

    /// Returns the pip requirement, such as "jax[cuda12]==0.6.2".
    std::string pin() const;
    /// Returns the URL of the build's index or archive, or "" for PyPI.
    std::string index() const;
};
/// Returns all builds, the newest release first, and within a release the newest CUDA first.
const std::vector<Build>& known_builds();
/// Returns the only matching build, or null if none matches or the CUDA version is ambiguous.
const Build* find_build(std::string_view package, std::string_view version, Os os,
                        const Version& cuda);

/// Returns the date on which releases.toml was generated.
std::string date_of_data();

} // namespace cudoctor
