#include "apply/nvidia/components.hpp"

#include "apply/nvidia/placement.hpp"
#include "apply/nvidia/verification.hpp"
#include "base/lists.hpp"
#include "collect/files/inspect.hpp"
#include "fit/gpu.hpp"
#include "fit/requirements.hpp"
#include "model/describe.hpp"

namespace cudoctor {
namespace {

/// A framework opens cuDNN by a name that holds its major version, so no other major helps it.
Version version_for_target(const Snapshot& snapshot, const ComponentRequest& request,
                           const Version& cuda) {
    const Consumer* const user = find_first(snapshot.consumers, [&](const Consumer& consumer) {
        return consumer.cudnn.known() && (!cuda.known() || consumer.cuda.major() == cuda.major());
    });
    return request.component == "cudnn" && !request.version.known() && user != nullptr
               ? user->cudnn.first(1)
               : request.version;
}

} // namespace

Version version_after_at(const std::string& text) {
    const std::string_view typed = after(text, "@");
    Version version = Version::parse(typed);
    if (version.text() != typed) {
        throw BadRequest(Message("install.bad-version").with("text", text));
    }
    return version;
}

std::optional<ComponentRequest> ComponentRequest::parse(const std::string& text) {
    const std::string name(before(lower(text), "@"));
    if (find_downloadable(name) == nullptr) {
        return std::nullopt;
    }
    return ComponentRequest{name, version_after_at(text)};
}

Version cuda_of_target(const Snapshot& snapshot) {
    if (const Consumer* const consumer =
            find_first(snapshot.consumers, [](const Consumer& f) { return f.cuda.known(); })) {
        return consumer->cuda;
    }
    Version cuda = snapshot.driver.cuda_level;
    for (const Gpu* gpu : snapshot.gpus_in_use()) {
        const Version last = newest_generation_of(*gpu).last_cuda;
        cuda = last.known() && (!cuda.known() || last < cuda) ? last : cuda;
    }
    return cuda;
}

Version limit_for_gpus(const Snapshot& snapshot, const ComponentRequest& request) {
    const Gpu* oldest = nullptr;
    Version limit;
    bool serves_another = false;
    for (const Gpu* gpu : snapshot.gpus_in_use()) {
        const Version own =
            gpu->capabilities.empty()
                ? Version()
                : first_release_without(request.component, gpu->capabilities.back());
        serves_another = serves_another || !own.known() || request.version < own;
        if (own.known() && (!limit.known() || own < limit)) {
            limit = own;
            oldest = gpu;
        }
    }
    if (oldest == nullptr || !request.version.known() || request.version < limit) {
        return limit;
    }
    if (serves_another) {
        return {};
    }
    throw Refusal(
        {{.code = Code::GpuTooOld,
          .subject = request.text(),
          .message =
              Message("install.drops-gpu").with("name", request.text()).with("gpu", oldest->name),
          .evidence = {found(describe_gpu(*oldest))},
          .fix = {{Message("install.older-release").with("version", limit)}}}});
}

Refusal not_published(const std::string& name, const Strings& folders, const Strings& cudas) {
    Finding finding{.code = Code::DownloadFailed,
                    .subject = name,
                    .message = Message("install.not-published").with("name", name),
                    .evidence = {{Evidence::Kind::Searched, Message::verbatim(join(folders, " "))}},
                    .fix = {{Message("install.other-release")}}};
    if (!cudas.empty() && !cudas.front().empty()) {
        finding.evidence.push_back(needs(Message("install.cuda").with("cuda", cudas)));
    }
    return Refusal({std::move(finding)});
}

FixStep licence_step(const std::string& licence, const std::string& url) {
    return {Message("install.licence")
                .with("licence", url.empty() ? licence : licence + " (" + url + ")"),
            Hint()};
}

Fix download_steps(const Downloadable& source, const PlannedDownload& download) {
    const RemoteFile& file = download.archive.file;
    return {licence_step(source.licence, download.archive.licence_url),
            {Message("install.download")
                 .with("url", file.url)
                 .with("size", file.size > 0 ? Message::verbatim(size_text(file.size))
                                             : Message("repair.size-unknown"))
                 .with("folder", download.destination.folder),
             DownloadArchive{file, download.destination}}};
}

PlannedDownload plan_download(const RepairContext& context, const Snapshot& snapshot,
                              const ComponentRequest& request, const DestinationRequest& wanted) {
    return plan_download(context, snapshot, request, wanted.cuda,
                         possible_destinations(*context.host, snapshot, wanted));
}

PlannedDownload plan_download(const RepairContext& context, const Snapshot& snapshot,
                              ComponentRequest request, const Version& wanted_cuda,
                              const std::vector<Destination>& possible) {
    const Downloadable& source = request.source();
    if (possible.empty()) {
        throw no_fitting_toolkit(possible, request.text(), wanted_cuda);
    }
    request.version = version_for_target(snapshot, request, wanted_cuda);
    const Version limit = limit_for_gpus(snapshot, request);
    Manifests manifests(context, source);
    Strings tried;
    for (const auto& destination : possible) {
        Version cuda = destination.toolkit ? destination.toolkit->version : wanted_cuda;
        const bool any_will_do = !cuda.known();
        cuda = any_will_do ? cuda_of_target(snapshot) : cuda;
        if (source.unpacks_wheel && !cuda.known()) {
            throw BadRequest(Message("install.which-cuda").with("name", request.text()));
        }
        auto archive = manifests.find(
            source.part_of_cuda && !request.version.known() ? cuda.first(2) : request.version, cuda,
            limit);
        // A driver also runs builds for older CUDA versions.
        for (int major = cuda.major() - 1; any_will_do && !archive && major >= 10; --major) {
            archive = manifests.find(request.version, {major}, limit);
        }
        if (archive) {
            return {std::move(*archive), destination};
        }
        add_once(tried, cuda.first(1).text());
    }
    throw not_published(request.text(), manifests.folders(), tried);
}

Strings fetch_and_place(Transaction& transaction, const Snapshot& snapshot,
                        const DownloadArchive& download) {
    const RepairContext& context = transaction.context();
    require_rights(context, download.destination.folder); // Fail before the large download.
    const std::string path = download_file(context, download.file);
    const Inspection inspection =
        require_value(inspect_items(*context.host, {path}, context.progress));
    if (inspection.files.front().is_broken()) { // Without a hash, the damage shows only now.
        remove_tree(context, context.paths().parent(path));
    }
    require_sound_and_fitting(inspection, snapshot);
    Strings files = place_archive(transaction, inspection.files.front(), download.destination);
    remove_tree(context, context.paths().parent(path));
    return files;
}

Strings packages_for(const Snapshot& snapshot, const ComponentRequest& request,
                     const Version& cuda) {
    const Downloadable& source = request.source();
    const Version version = version_for_target(snapshot, request, cuda);
    const int major = (source.part_of_cuda && version.known() ? version : cuda).major();
    if (major == 0) {
        throw BadRequest(Message("install.which-cuda").with("name", request.text()));
    }
    if (!source.part_of_cuda) {
        constexpr std::size_t all_parts = 4;
        const Version limit = limit_for_gpus(snapshot, {request.component, version});
        Strings clauses;
        if (version.known()) {
            clauses.push_back("==" + version.text() + (version.size() < all_parts ? ".*" : ""));
        }
        if (limit.known() && limit.first(version.size()) == version) {
            clauses.push_back("<" + limit.text());
        }
        const std::string name = package_for_cuda(source, version, major);
        // pip may have cached a TensorRT wheel that does not depend on its -libs and -bindings.
        Strings dependencies = request.component == "tensorrt"
                                   ? Strings{name, name + "-libs", name + "-bindings"}
                                   : Strings{name};
        for (auto& dependency : dependencies) {
            dependency += join(clauses, ",");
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
