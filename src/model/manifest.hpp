#pragma once

#include <string>
#include <string_view>

#include "base/message.hpp"
#include "base/result.hpp"
#include "model/delivery.hpp"

// A bundle's cudoctor-bundle.json, both ways. docs/bundle.md has the format, which the start-up
// check reads too.
namespace cudoctor {

/// Rises only if an older cudoctor would misread a manifest. Every earlier one stays readable.
constexpr int bundle_version = 1;

std::string manifest_text(const BundleManifest& manifest);
/// `path` is for the error.
Result<BundleManifest, Message> parse_manifest(std::string_view text, const std::string& path);

} // namespace cudoctor
