#include "apply/nvidia/components.hpp"

#include "apply/nvidia/placement.hpp"
#include "apply/nvidia/verification.hpp"
#include "base/lists.hpp"
#include "collect/files/inspect.hpp"
#include "model/describe.hpp"

namespace cudoctor {

std::optional<ComponentRequest> ComponentRequest::parse(const std::string& text) {
    const auto [name, typed] = split_pair(lower(text), '@');
    if (find_downloadable(name) == nullptr) {
        return std::nullopt;
    }
    const Version version = Version::parse(typed);
    if (version.text() != typed) {
        throw BadRequest(Message("install.bad-version").with("text", text));
    }
    return ComponentRequest{name, version};
}

Version cuda_of_target(const Snapshot& snapshot) {
    const Consumer* const consumer =
        find_first(snapshot.consumers, [](const Consumer& f) { return f.cuda.known(); });
    return consumer != nullptr ? consumer->cuda : snapshot.driver.cuda_level;
}

PlannedDownload plan_download(const RepairContext& context, const Snapshot& snapshot,
                              const ComponentRequest& request, const DestinationRequest& wanted) {
    const Downloadable& source = request.source();
    const std::vector<Destination> possible =
        possible_destinations(*context.host, snapshot, wanted);
    if (possible.empty()) {
        throw no_fitting_toolkit(possible, request.text(), wanted.cuda);
    }
    Manifests manifests(context, source);
    Strings tried;
    for (const auto& destination : possible) {
        Version cuda = destination.toolkit ? destination.toolkit->version : wanted.cuda;
        const bool any_will_do = !cuda.known();
        cuda = any_will_do ? cuda_of_target(snapshot) : cuda;
        auto archive = manifests.find(
            source.part_of_cuda && !request.version.known() ? cuda.first(2) : request.version,
            cuda);
        // A driver also runs builds for older CUDA versions.
        for (int major = cuda.major() - 1; any_will_do && !archive && major >= 10; --major) {
            archive = manifests.find(request.version, {major});
        }
        if (archive) {
            return {std::move(*archive), destination};
        }
        add_once(tried, cuda.first(1).text());
    }
    Finding finding{
        .code = Code::DownloadFailed,
        .subject = request.text(),
        .message = Message("install.not-published").with("name", request.text()),
        .evidence = {{Evidence::Kind::Searched, Message::verbatim(join(manifests.folders(), " "))}},
        .fix = {{Message("install.other-release")}}};
    if (!tried.front().empty()) {
        finding.evidence.push_back(needs(Message("install.cuda").with("cuda", tried)));
    }
    throw Refusal({std::move(finding)});
}

Strings fetch_and_place(Transaction& transaction, const Snapshot& snapshot,
                        const DownloadArchive& download) {
    const RepairContext& context = transaction.context();
    require_rights(context, download.destination.folder); // Fail before the large download.
    const std::string path = download_file(context, download.file);
    const Inspection inspection =
        require_value(inspect_items(*context.host, {path}, context.progress));
    require_sound_and_fitting(inspection, snapshot);
    Strings files = place_archive(transaction, inspection.files.front(), download.destination);
    remove_tree(context, context.paths().parent(path));
    return files;
}

Strings packages_for(const Snapshot& snapshot, const ComponentRequest& request,
                     const Version& cuda) {
    const Downloadable& source = request.source();
    const Version& version = request.version;
    const int major = (source.part_of_cuda && version.known() ? version : cuda).major();
    if (major == 0) {
        throw BadRequest(Message("install.which-cuda").with("name", request.text()));
    }
    if (!source.part_of_cuda) {
        constexpr std::size_t all_parts = 4;
        const std::string pin = "==" + version.text() + (version.size() < all_parts ? ".*" : "");
        // TensorRT has a separate package for each CUDA major version only from release 10.
        const bool for_any_cuda =
            request.component == "tensorrt" && version.known() && version.major() < 10;
        const std::string name = source.wheel + (for_any_cuda ? "" : "-cu" + std::to_string(major));
        // pip may have cached a TensorRT wheel that does not depend on its -libs and -bindings.
        Strings dependencies = request.component == "tensorrt"
                                   ? Strings{name, name + "-libs", name + "-bindings"}
                                   : Strings{name};
        for (auto& dependency : dependencies) {
            dependency += version.known() ? pin : "";
        }
        return dependencies;
    }
    const std::vector<Wheel> wheels =
        wheels_of(*find_component(request.component), major, snapshot.system.os);
    if (wheels.empty()) {
        throw Failure(Message("install.not-published").with("name", request.text()));
    }
    return {wheels.front().package + "==" + wheels.front().version.text()};
}

} // namespace cudoctor
