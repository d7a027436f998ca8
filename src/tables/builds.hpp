#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/message.hpp"
#include "tables/packages.hpp"

// These tables join data/builds.toml, which explains the fields, with data/releases.toml.
namespace cudoctor {

struct MakersWheels;

/// A plan with the product prints this, on that system or beside that other product if one is
/// named.
struct Advice {
    std::optional<Os> os;
    std::string beside;
    Message text;
};

/// A product is the thing that a user asks for, whichever package provides it.
struct Product {
    std::string id;
    std::string title;
    Strings names;
    std::string framework; ///< The id is empty for a companion or an archive.
    std::string anchor;    ///< The product whose build this one must match (torch for torchvision).
    bool needs_avx = false;
    bool is_archive = false;
    Strings brings;          ///< These companions must come from the anchor's index too.
    bool is_sampled = false; ///< True if the tables list only one release of each minor.
    bool takes_extras = false;
    std::vector<Advice> advice;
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
    Version tensorrt;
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
    bool lacks_ptx = false; ///< True if the build is known to hold no PTX for newer GPUs.
    bool needs_fix = false; ///< True if the build finds its libraries only after `fix` has run.
    Strings extra_wheels;
    Strings anchor_cudas;  ///< The list is empty if any build of the anchor will do.
    bool is_apart = false; ///< True if the build does not come from its anchor's index.
    bool is_compiled = false;
    bool is_paired = false;
    const MakersWheels* makers = nullptr;
    // Only a build that the solver has derived from a listed one has the next fields.
    std::string like;        ///< The tables lack this release, and it is taken to be like that one.
    std::string requirement; ///< If set, pip gets this in place of the pin.

    /// Returns the pip requirement, such as "jax[cuda12]==0.6.2".
    std::string pin() const;
    /// Returns the URL of the build's index or archive, or "" for PyPI.
    std::string index() const;
};
/// Returns all builds, the newest release first, and within a release the newest CUDA first.
/// A build that needs a fix comes after the other GPU builds of its release.
const std::vector<Build>& known_builds();
/// Returns the only matching build, or null if none matches or the CUDA version is ambiguous.
const Build* find_build(std::string_view package, std::string_view version, Os os,
                        const Version& cuda);

/// Returns the date on which releases.toml was generated.
std::string date_of_data();

} // namespace cudoctor
