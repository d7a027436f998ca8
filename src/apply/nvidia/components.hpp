#pragma once

#include <optional>
#include <string>

#include "apply/nvidia/destination.hpp"
#include "apply/nvidia/manifests.hpp"
#include "apply/transaction/transaction.hpp"

// These functions install NVIDIA libraries by name, such as cudnn@8.9. Each throws Failure.
namespace cudoctor {

/// Returns the version of NAME@VERSION, which is unknown for a bare name.
Version version_after_at(const std::string& text);

struct ComponentRequest {
    std::string component;
    Version version; ///< For a part of the CUDA toolkit, this is the CUDA version.

    /// Returns nullopt if the text names no component.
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

/// Returns the CUDA version of the target's framework, or else the newest that the driver and the
/// GPUs support.
Version cuda_of_target(const Snapshot& snapshot);
/// Returns the first release of the component that has dropped one of the GPUs in use, if any has.
/// Throws Refusal if the request allows no older release.
Version limit_for_gpus(const Snapshot& snapshot, const ComponentRequest& request);
Refusal not_published(const std::string& name, const Strings& folders, const Strings& cudas = {});
/// Returns the steps that name the licence, and then the download.
Fix download_steps(const Downloadable& source, const PlannedDownload& download);
FixStep licence_step(const std::string& licence, const std::string& url = {});
/// Downloads only the manifests, not the archive.
PlannedDownload plan_download(const RepairContext& context, const Snapshot& snapshot,
                              const ComponentRequest& request, const DestinationRequest& wanted);
PlannedDownload plan_download(const RepairContext& context, const Snapshot& snapshot,
                              ComponentRequest request, const Version& wanted_cuda,
                              const std::vector<Destination>& possible);
/// Downloads, verifies and installs the archive. Returns the installed files.
Strings fetch_and_place(Transaction& transaction, const Snapshot& snapshot,
                        const DownloadArchive& download);
/// Returns the pip requirements that install the component.
Strings packages_for(const Snapshot& snapshot, const ComponentRequest& request,
                     const Version& cuda);

} // namespace cudoctor
