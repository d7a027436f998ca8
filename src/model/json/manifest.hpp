#pragma once

#include <string>
#include <string_view>

#include "base/message.hpp"
#include "base/result.hpp"
#include "model/deployment.hpp"

// These functions write and read a bundle's cudoctor-bundle.json. The start-up check reads that
// file too. docs/reference/bundle.md describes the format.
namespace cudoctor {

/// Raise this only if an older cudoctor would misread a manifest. Older versions stay readable.
constexpr int bundle_version = 1;
/// Neither `check` nor the start-up check in a shipped program reads a larger manifest.
constexpr std::size_t manifest_size_limit = std::size_t{16} << 20U;

std::string manifest_text(const BundleManifest& manifest);
/// `path` is used only in error messages.
Result<BundleManifest> parse_manifest(std::string_view text, const std::string& path);

} // namespace cudoctor
