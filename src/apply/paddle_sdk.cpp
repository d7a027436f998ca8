#include "apply/paddle_sdk.hpp"

#include "apply/nvidia/components.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "fixes/plan_steps.hpp"
#include "os/sha256.hpp"
#include "rules/plan/findings.hpp"
#include "solver/plan.hpp"

namespace cudoctor {
namespace {

/// Paddle publishes no hash. Whoever keeps a mirror can put one beside the archive.
RemoteFile look_up(const RepairContext& context, const Build& build) {
    const std::string& mirror = context.download.mirror;
    RemoteFile file{build.url};
    if (has_text(mirror, "://")) {
        file.url = mirror.substr(0, mirror.find_last_not_of('/') + 1) + "/" +
                   std::string(after(after(build.url, "://"), "/"));
        const std::string stated = lower(download_text(context, file.url + ".sha256").value_or(""));
        file.sha256 = stated.substr(0, stated.find_first_of(" \t\r\n"));
        file.sha256 = is_hex(file.sha256, sha256_bytes) ? file.sha256 : "";
    }
    const auto size = download_size_of(context, file.url);
    if (!size) {
        throw not_published(build.product->id + "@" + build.version, {file.url});
    }
    file.size = *size;
    return file;
}

} // namespace

Plan plan_paddle_sdk(const RepairContext& context, const Snapshot& snapshot, const Version& version,
                     const DestinationRequest& wanted) {
    const Host& host = *context.host;
    if (snapshot.system.architecture != Architecture::X64) {
        throw BadRequest(Message("plan.not-x64"));
    }
    Request request{find_product("paddle-sdk"),
                    version.known() ? "==" + version.text() + ".*" : ""};
    request.cuda = wanted.cuda;
    const Snapshot machine{static_cast<const Machine&>(snapshot)}; // An SDK needs no Python.
    MachineFacts site = facts_of(machine);
    if (wanted.cuda.known() && site.capabilities.empty()) { // It is to run on another machine.
        site = {.os = site.os, .glibc = site.glibc, .gpu = "NVIDIA GPU"};
    }
    const PackagePlan picked = make_plan({request}, site);
    Findings findings = plan_findings(picked, {request}, machine);
    if (picked.builds.empty()) {
        throw Refusal(std::move(findings));
    }
    const Build& build = *picked.builds.front();
    const std::string folder =
        host.absolute(wanted.into.empty() ? sdk_folder_name(build) : wanted.into);
    if (!host.entries(folder).empty()) { // A build would pick up the files of two releases.
        throw BadRequest(Message("install.sdk-folder-taken").with("folder", folder));
    }
    const RemoteFile file = look_up(context, build);
    require_rights(context, folder);
    require_space(context, existing_ancestor(host, folder), 2 * file.size);
    Fix steps = download_steps(
        {.licence = "Apache License 2.0, and those in the SDK's third_party"}, {{file}, {folder}});
    if (file.sha256.empty()) {
        steps.push_back({Message("install.no-hash"), Hint()});
    }
    return {std::move(findings), std::move(steps)};
}

} // namespace cudoctor
