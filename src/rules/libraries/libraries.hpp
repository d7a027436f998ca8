#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

// These rules find all the faults in a framework's libraries first, and then plan one fix for all
// of them, so that the user is not led from one failure to the next.
namespace cudoctor {

struct LibraryFault {
    Finding finding; ///< The finding has its own fix only if supplying the library would not help.
    const LibraryUse* use = nullptr;
};
using LibraryFaults = std::vector<LibraryFault>;
using LibraryUses = std::vector<const LibraryUse*>;

/// Returns the chosen copy's file. `use` must have a chosen copy.
inline const LibraryFile& file_of(const LibraryUse* use) { return use->chosen()->file; }

/// Reports the libraries of which the loader finds no loadable copy.
LibraryFaults find_missing_libraries(const Snapshot& snapshot, const Consumer& consumer);
/// Reports the libraries of which the loader chooses the wrong copy.
LibraryFaults find_wrong_libraries(const Snapshot& snapshot, const Consumer& consumer);
/// Returns the most severe fault among the loaded cuDNN files.
std::optional<LibraryFault> find_wrong_cudnn(const Snapshot& snapshot, const Consumer& consumer,
                                             LibraryUses loaded);
/// Reports non-NVIDIA libraries that are found but fail to link. Each fault has its own fix.
LibraryFaults find_link_failures(const Snapshot& snapshot, const Consumer& consumer);
/// Returns a fault that lists the chosen and shadowed copies, and the missing symbols.
LibraryFault describe_missing_symbols(const Snapshot& snapshot, const LibraryUse& use);
/// Returns a fault that shows the chosen copy and why it was chosen, then the shadowed copies.
LibraryFault wrong_copy(const Snapshot& snapshot, const LibraryUse* use, Severity severity,
                        Message message);
/// Libraries of another CUDA major often work, unless the driver cannot run them.
LibraryFault for_other_cuda(const Snapshot& snapshot, const Consumer& consumer,
                            const LibraryUse* use, const Version& cuda);
Fix plan_library_fix(const Snapshot& snapshot, const Consumer& consumer,
                     const LibraryFaults& faults);

/// True if this TensorRT release suits the framework's bindings and runs on a GPU in use.
bool tensorrt_fits(const Snapshot& snapshot, const Consumer& consumer, const Version& version);

/// Returns a `cudoctor install` step if NVIDIA has a fitting archive, or else a manual step.
FixStep archive_step(const Snapshot& snapshot, const Consumer& program, const LibraryUse& use);
FixStep supply_by_hand_step(const LibraryUse& use);
/// Renames the copy, so that the loader passes it by.
FixStep set_aside_step(const LibraryCopy& copy);

LibraryUses uses_of(const Consumer& consumer, const Component& component);
/// Returns the versioned name of the needed file, such as libcudnn.so.8 for Paddle's libcudnn.so.
std::string wanted_file_name(const Snapshot& snapshot, const Consumer& consumer,
                             const LibraryUse& use);
/// True if this cuDNN version, built for `cuda`, suits the framework and the GPU. An unknown
/// version counts as fitting.
bool cudnn_fits(const Snapshot& snapshot, const Consumer& consumer, const Version& version,
                const Version& cuda);
/// Before 8.9, cuDNN's DLLs state no version, but the DLLs of one release are linked within hours.
/// Returns 0 for two files that were linked under a week apart, and for any other files.
std::int64_t days_linked_apart(const LibraryFile& one, const LibraryFile& other);
/// True if no GPU in use is new enough for this cuDNN.
bool cudnn_drops_gpus(const Snapshot& snapshot, const Version& version);
/// Returns the folder of a complete, fitting copy of the library's component, then the folder of
/// zlibwapi.dll if that copy needs it. The result is empty if the disk has no such copy.
Strings find_fitting_folders(const Snapshot& snapshot, const Consumer& consumer,
                             const LibraryUse& use);

} // namespace cudoctor
