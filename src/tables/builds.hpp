#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tables/packages.hpp"

// data/builds.toml, joined with data/releases.toml. The former explains the fields.
namespace cudoctor {

/// What a user asks for, whichever package provides it.
struct Product {
    std::string id;
    std::string title;
    Strings names;
    std::string framework; ///< This is empty for a companion or an archive.
    std::string anchor;    ///< The product whose build it follows, as torchvision does torch's.
    bool needs_avx = false;
    bool is_archive = false;
};
const std::vector<Product>& products();
/// By its id, another name, or one of its packages; null if there is none.
const Product* find_product(std::string_view name);

/// The builds of Paddle Inference's archives stand under this name.
constexpr const char* sdk_package = "paddle-inference";

/// One thing that can be installed.
struct Build {
    const Product* product = nullptr;
    std::string package;
    std::string version;
    Os os = Os::Linux;
    Version first_python; ///< Unknown for an archive.
    Version last_python;
    Version glibc;
    Version cuda; ///< Unknown for a CPU build.
    Version cudnn;
    std::vector<GpuTarget> targets;
    Version oldest_gpu; ///< These two stand in for `targets`; the second may be unknown.
    Version newest_gpu;
    std::string local;
    std::string extra;
    Strings options;
    std::string url;
    Strings needs;
    std::vector<Dependency> dependencies; ///< Those of `pins` too.
    Strings pins;
    bool unconfirmed = false;

    /// Such as "jax[cuda12]==0.6.2".
    std::string pin() const;
    /// Where pip finds it, or where the archive is; empty for PyPI.
    std::string index() const;
};
/// Of each product, the newest release comes first, and of one release the newest CUDA.
const std::vector<Build>& known_builds();
/// Returns the one build that has these facts. It returns null if none has, or several have.
const Build* find_build(std::string_view package, std::string_view version, Os os,
                        const Version& cuda);

/// When releases.toml was generated.
std::string date_of_data();

} // namespace cudoctor
