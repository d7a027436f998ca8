#pragma once

#include <optional>
#include <string>

#include "apply/nvidia/destination.hpp"
#include "apply/nvidia/manifests.hpp"
#include "apply/transaction/transaction.hpp"

// NVIDIA's libraries by their names, such as cudnn@8.9. Each function throws Failure.
namespace cudoctor {

struct ComponentRequest {
    std::string component;
    Version version; ///< For a part of CUDA, CUDA's own.

    /// None if the text names no component.
    static std::optional<ComponentRequest> parse(const std::string& text);
    const Downloadable& source() const { return *find_downloadable(component); }
    std::string text() const {
        return version.known() ? component + "@" + version.text() : component;
    }
};

struct PlannedDownload {
    PublishedArchive archive;
    Destination destination;
};

/// The CUDA that the target's framework was built for, or else the newest that the driver runs.
Version cuda_of_target(const Snapshot& snapshot);
/// Reads the manifests, and no archive.
PlannedDownload plan_download(const RepairContext& context, const Snapshot& snapshot,
                              const ComponentRequest& request, const DestinationRequest& wanted);
/// Downloads, verifies and places it. Returns the files.
Strings fetch_and_place(Transaction& transaction, const Snapshot& snapshot,
                        const DownloadArchive& download);
/// What pip is to install for it.
Strings packages_for(const Snapshot& snapshot, const ComponentRequest& request,
                     const Version& cuda);

} // namespace cudoctor
