#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/platform.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

// A product is a framework or an NVIDIA component, named by its id. See data/products.toml.
namespace cudoctor {

/// Returns "" for a package that belongs to no known product.
std::string product_of_package(const std::string& package);
/// Returns "" for an unknown product id.
std::string title_of_product(const std::string& product);

struct VersionHeader {
    std::string product;
    std::string file;
    Strings macros; ///< Each macro defines one part of the version.
    std::string page;
};
const std::vector<VersionHeader>& version_headers();

/// Returns an unknown version for a TensorRT older than the table.
Version minimum_capability_of_tensorrt(const Version& tensorrt);

/// Only installers have these two products.
constexpr const char* toolkit_product = "cuda";
constexpr const char* driver_product = "driver";

struct InstallerName {
    std::string product;
    Os os = Os::Linux;
    std::string pattern;
};
const std::vector<InstallerName>& installer_names();

} // namespace cudoctor
