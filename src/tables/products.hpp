#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "base/version.hpp"

// A product is a framework or one of NVIDIA's components, by its id. See data/products.toml.
namespace cudoctor {

/// Empty for any other package.
std::string product_of_package(const std::string& package);
/// Empty for any other id.
std::string title_of_product(const std::string& product);

struct VersionHeader {
    std::string product;
    std::string file;
    Strings macros; ///< One for each part of the version.
    std::string page;
};
const std::vector<VersionHeader>& version_headers();

/// Unknown before the table.
Version minimum_capability_of_tensorrt(const Version& tensorrt);

} // namespace cudoctor
