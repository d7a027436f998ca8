#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "apply/nvidia/download.hpp"
#include "tables/downloads.hpp"

namespace cudoctor {

struct PublishedArchive {
    RemoteFile file;
    std::string version;
    Version cuda; ///< Unknown if the manifest does not say.
    std::string licence_url;
};

/// A component's redistrib_RELEASE.json files, at NVIDIA or on a mirror. Each function throws
/// Failure.
class Manifests {
public:
    Manifests(const RepairContext& context, const Downloadable& source)
        : context_(&context), source_(&source) {}

    /// The newest for this system that matches `wanted` and the major of `cuda`, where those are
    /// known.
    std::optional<PublishedArchive> find(const Version& wanted, const Version& cuda);
    /// Where they were looked for.
    Strings folders() const;

private:
    const std::string& document(const std::string& url);
    std::vector<Version> releases_in(const std::string& folder, const Version& wanted);

    const RepairContext* context_;
    const Downloadable* source_;
    std::map<std::string, std::string> documents_; ///< Empty for one that is not there.
};

} // namespace cudoctor
