#pragma once

#include <string>
#include <string_view>

#include "base/message.hpp"
#include "base/result.hpp"
#include "model/deployment.hpp"

// A bundle's cudoctor-bundle.json, both ways. docs/bundle.md has the format, which the start-up
// check reads too.
namespace cudoctor {

/// Rises only if an older cudoctor would misread a manifest. Every earlier one stays readable.
constexpr int bundle_version = 1;
/// Neither `check` nor the start-up check of a program that has shipped reads a larger one.
constexpr std::size_t manifest_size_limit = std::size_t{16} << 20U;

std::string manifest_text(const BundleManifest& manifest);
/// `path` is for the error.
Result<BundleManifest> parse_manifest(std::string_view text, const std::string& path);

} // namespace cudoctor
