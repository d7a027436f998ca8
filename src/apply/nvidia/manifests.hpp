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
    Version cuda; ///< The CUDA version is unknown if the manifest does not give it.
    std::string licence_url;
};

struct PublishedToolkit {
    Version release;
    std::vector<AssembleToolkit::Part> parts;
    std::string licence_url;
};

/// Reads a component's redistrib_RELEASE.json files from NVIDIA or a mirror, or the index page of a
/// component that has none. Errors throw Failure.
class Manifests {
public:
    Manifests(const RepairContext& context, const Downloadable& source)
        : context_(&context), source_(&source) {}

    /// Returns the newest archive for this OS that matches `wanted` and the major version of
    /// `cuda`, and is older than `limit`. An unknown version matches anything.
    std::optional<PublishedArchive> find(const Version& wanted, const Version& cuda,
                                         const Version& limit = {});
    /// Returns the newest release of CUDA that matches `wanted` and has the required parts.
    std::optional<PublishedToolkit> find_toolkit(const Version& wanted);
    /// Returns the URLs of the folders that are searched for manifests.
    Strings folders() const;

private:
    std::optional<PublishedArchive> find_wheel(const Version& wanted, const Version& cuda,
                                               const Version& limit);
    const std::string& document(const std::string& url);
    std::vector<Version> releases_in(const std::string& folder, const Version& wanted);

    const RepairContext* context_;
    const Downloadable* source_;
    std::map<std::string, std::string> documents_; ///< A missing document is cached as "".
};

} // namespace cudoctor
