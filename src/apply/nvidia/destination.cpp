#include "apply/nvidia/destination.hpp"

#include <algorithm>

#include "apply/nvidia/toolkits.hpp"
#include "base/lists.hpp"
#include "collect/machine/toolkits.hpp"
#include "model/describe.hpp"

namespace cudoctor {
namespace {

/// Returns the toolkit at `folder`, which may also be one of its subfolders, such as bin.
std::optional<Toolkit> toolkit_at(const Host& host, std::string folder) {
    Collector collector(host, false);
    while (contains(Strings{"bin", "lib", "lib64", "x64", "include"},
                    lower(host.paths().name(folder)))) {
        folder = host.paths().parent(folder);
    }
    auto toolkit = read_toolkit(collector, host.real_path(folder), Origin::DefaultFolder);
    return toolkit && toolkit->version.known() ? toolkit : std::nullopt;
}

/// Before CUDA 11, each minor release needed its own build.
bool fits(const InspectedFile& file, const Version& cuda, Os os) {
    if (const Version& wanted = file.build.cuda; wanted.known()) {
        const std::size_t parts = wanted.major() < 11 ? std::min<std::size_t>(wanted.size(), 2) : 1;
        return wanted.first(parts) == cuda.first(parts);
    }
    // The file names of CUDA's own libraries show their CUDA version.
    return std::ranges::any_of(file.libraries, [&](const InspectedLibrary& library) {
        const LibraryName name = LibraryName::parse(Paths(os).name(library.file.path));
        const LibraryName wanted = LibraryName::parse(library_file_for_cuda(name.stem, cuda, os));
        return wanted.number.known() && wanted.number.major() == name.number.major();
    });
}

} // namespace

std::vector<Destination> possible_destinations(const Host& host, const Snapshot& snapshot,
                                               const DestinationRequest& wanted) {
    if (!wanted.into.empty()) {
        const std::string folder = host.absolute(wanted.into);
        if (host.is_windows() && host.paths().is_within(folder, host.facts().windows_folder)) {
            throw BadRequest(Message("install.not-into-windows").with("path", folder));
        }
        const auto toolkit = toolkit_at(host, folder);
        return {{toolkit ? toolkit->folder : folder, toolkit}};
    }
    std::vector<ToolkitChoice> choices = toolkit_choices(host, snapshot);
    std::ranges::sort(choices, std::greater(), [&](const ToolkitChoice& choice) {
        const bool serves_target =
            std::ranges::any_of(snapshot.consumers, [&](const Consumer& consumer) {
                return consumer.cuda.major() == choice.toolkit.version.major();
            });
        return std::tuple(serves_target, choice.active, choice.toolkit.version);
    });
    std::vector<Destination> possible;
    for (const auto& choice : choices) {
        if (choice.toolkit.version.first(wanted.cuda.size()) == wanted.cuda) {
            possible.push_back({choice.toolkit.folder, choice.toolkit});
        }
    }
    return possible;
}

Destination choose_destination(const std::vector<Destination>& possible, const InspectedFile& file,
                               Os os) {
    for (const auto& destination : possible) {
        if (!destination.toolkit || fits(file, destination.toolkit->version, os)) {
            return destination;
        }
    }
    // Some cuTENSOR archives hold builds for several CUDA versions.
    for (const auto& destination : possible) {
        const std::string own = "lib/" + destination.toolkit.value().version.first(1).text() + "/";
        if (std::ranges::any_of(file.libraries, [&](const InspectedLibrary& library) {
                return has_text(library.file.path, own);
            })) {
            return destination;
        }
    }
    throw no_fitting_toolkit(possible, file.name, file.build.cuda);
}

Refusal no_fitting_toolkit(const std::vector<Destination>& possible, const std::string& subject,
                           const Version& cuda) {
    Finding finding{.code = possible.empty() ? Code::ToolkitMissing : Code::ToolkitMismatch,
                    .subject = subject,
                    .message = Message("install.no-toolkit").with("name", subject),
                    .fix = {{Message("install.other-destination")}}};
    if (cuda.known()) {
        finding.evidence.push_back(needs(Message("install.cuda").with("cuda", cuda)));
    }
    for (const auto& destination : possible) {
        finding.evidence.push_back(found(Message("install.toolkit")
                                             .with("cuda", destination.toolkit.value().version)
                                             .with("folder", destination.folder)));
    }
    return Refusal({std::move(finding)});
}

} // namespace cudoctor
