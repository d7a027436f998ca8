#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

// The rules on a framework's libraries. They find the troubles first, and then one fix for all of
// them, so that the user is not led from one failure to the next.
namespace cudoctor {

struct LibraryFault {
    Finding finding; ///< Without a fix, unless supplying the library is not the cure.
    const LibraryUse* use = nullptr;
};
using LibraryFaults = std::vector<LibraryFault>;
using LibraryUses = std::vector<const LibraryUse*>;

/// Of a library that loads.
inline const LibraryFile& file_of(const LibraryUse* use) { return use->chosen()->file; }

/// Libraries of which the loader finds no copy that it can load.
LibraryFaults find_missing_libraries(const Snapshot& snapshot, const Consumer& consumer);
/// Libraries of which it loads the wrong copy.
LibraryFaults find_wrong_libraries(const Snapshot& snapshot, const Consumer& consumer);
/// The gravest fault among those files of cuDNN that load.
std::optional<LibraryFault> find_wrong_cudnn(const Snapshot& snapshot, const Consumer& consumer,
                                             LibraryUses loaded);
/// Libraries other than NVIDIA's that load and do not link, each with its own fix.
LibraryFaults find_link_failures(const Snapshot& snapshot, const Consumer& consumer);
/// The copy that wins, the copies that lose, and the symbols that the winner lacks.
LibraryFault describe_missing_symbols(const Snapshot& snapshot, const LibraryUse& use);
/// A finding that shows the copy that wins and why, then the copies that lose.
LibraryFault wrong_copy(const Snapshot& snapshot, const LibraryUse* use, Severity severity,
                        Message message);
/// Libraries of another CUDA major often work, unless the driver cannot run them.
LibraryFault for_other_cuda(const Snapshot& snapshot, const Consumer& consumer,
                            const LibraryUse* use, const Version& cuda);
Fix plan_library_fix(const Snapshot& snapshot, const Consumer& consumer,
                     const LibraryFaults& faults);

/// Whether that release suits the framework's bindings, and runs on a GPU in use.
bool tensorrt_fits(const Snapshot& snapshot, const Consumer& consumer, const Version& version);

/// Has `cudoctor install` unpack NVIDIA's archive of the library, where there is one that fits.
FixStep archive_step(const Snapshot& snapshot, const Consumer& program, const LibraryUse& use);
FixStep supply_by_hand_step(const LibraryUse& use);

/// The framework's uses of a component's files.
LibraryUses uses_of(const Consumer& consumer, const Component& component);
/// The name of the file that would serve: libcudnn.so.8 for Paddle's libcudnn.so.
std::string wanted_file_name(const Snapshot& snapshot, const Consumer& consumer,
                             const LibraryUse& use);
/// Whether a cuDNN of this version, for this CUDA, suits the framework and the GPU. What is
/// unknown does not count against it.
bool cudnn_fits(const Snapshot& snapshot, const Consumer& consumer, const Version& version,
                const Version& cuda);
/// Before 8.9 cuDNN's DLLs state no version, but those of one release are linked within hours. 0
/// for two that are under a week apart, and for any other files.
std::int64_t days_linked_apart(const LibraryFile& one, const LibraryFile& other);
/// Whether no GPU in use is new enough for this cuDNN.
bool cudnn_drops_gpus(const Snapshot& snapshot, const Version& version);
/// Folders on the disk that together hold a complete and fitting copy of the library's component:
/// its own first, then that of zlibwapi.dll if it needs one. Empty if there are none.
Strings find_fitting_folders(const Snapshot& snapshot, const Consumer& consumer,
                             const LibraryUse& use);

} // namespace cudoctor
