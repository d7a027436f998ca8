#include "apply/toolkit/plan.hpp"

#include <algorithm>

#include "apply/nvidia/components.hpp"
#include "apply/packages/installer.hpp"
#include "apply/toolkit/assembly.hpp"
#include "base/lists.hpp"
#include "collect/machine/compilers.hpp"
#include "collect/machine/toolkits.hpp"
#include "model/describe.hpp"
#include "rules/machine/requirements.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

const Downloadable& cuda_source() { return *find_downloadable("cudart"); }

bool uses_a_toolkit(const Consumer& consumer) {
    return consumer.cuda.known() &&
           (consumer.profile().compiles_extensions || consumer.needs_toolkit);
}

Version choose_version(const Snapshot& snapshot, const Version& typed) {
    const Consumer* const user = find_first(snapshot.consumers, uses_a_toolkit);
    Version own = user != nullptr ? user->cuda : cuda_of_target(snapshot);
    if (own.major() == typed.major() && typed.size() == 1) {
        return own;
    }
    if (!typed.known() && !own.known()) {
        throw BadRequest(Message("toolkit.which-cuda"));
    }
    return typed.known() ? typed : own;
}

std::string choose_folder(const Host& host, const Snapshot& snapshot, const ToolkitRequest& request,
                          const Version& cuda) {
    if (!request.into.empty()) {
        return possible_destinations(host, snapshot, {request.into}).front().folder;
    }
    if (snapshot.system.home.empty()) {
        throw BadRequest(Message("toolkit.no-home"));
    }
    return host.paths().join(snapshot.system.home, "nvidia-libraries/cuda-" + cuda.first(2).text());
}

std::string wheel_requirement(const Version& cuda) {
    Strings extras;
    for (const auto& part : toolkit_parts()) {
        append(extras, part.extra.empty() ? Strings() : Strings{part.extra});
    }
    // This package pins each part. nvcc's own wheel accepts an NVVM that it cannot work with.
    return "cuda-toolkit[" + join(extras, ",") + "]==" + cuda.text() + ".*";
}

/// Returns false if the folder has this toolkit already. Two releases must not share a folder.
bool needs_assembly(const Host& host, const Toolkit& wanted) {
    Collector collector(host, false);
    const auto present = read_toolkit(collector, wanted.folder, Origin::DefaultFolder);
    if (present && present->version.first(wanted.version.size()) != wanted.version) {
        throw BadRequest(Message("toolkit.folder-taken").with("folder", wanted.folder));
    }
    return !present || !host.is_file(nvcc_of(host, wanted.folder));
}

void plan_wheels(const RepairContext& context, const Snapshot& snapshot, const Version& cuda,
                 ToolkitPlan& plan) {
    if (!snapshot.python) {
        throw BadRequest(Message("toolkit.no-python"));
    }
    require_space(context, existing_ancestor(*context.host, plan.toolkit.folder), unpacked_wheels);
    const std::string wheels = wheel_requirement(cuda);
    plan.steps = {licence_step(cuda_source().licence),
                  {Message("toolkit.from-wheels")
                       .with("requirement", wheels)
                       .with("folder", plan.toolkit.folder),
                   AssembleToolkit{.toolkit = plan.toolkit, .wheels = wheels}}};
}

void plan_archives(const RepairContext& context, const PublishedToolkit& published,
                   ToolkitPlan& plan) {
    std::uint64_t bytes = 0;
    Strings names;
    for (const auto& part : published.parts) {
        bytes += part.file.size;
        names.push_back(part.name);
    }
    // The files take more room than their archives. Each is checked again when its size is known.
    require_space(context, existing_ancestor(*context.host, plan.toolkit.folder), 2 * bytes);
    plan.steps = {licence_step(cuda_source().licence, published.licence_url),
                  {Message("toolkit.from-archives")
                       .with("cuda", published.release)
                       .with("parts", names)
                       .with("size", size_text(bytes))
                       .with("folder", plan.toolkit.folder),
                   AssembleToolkit{plan.toolkit, published.parts}}};
}

/// A framework's builds get the new toolkit only if they have none that fits.
void point_framework(const RepairContext& context, const Snapshot& snapshot, ToolkitPlan& plan) {
    const Consumer* const user = find_first(snapshot.consumers, [&](const Consumer& consumer) {
        return uses_a_toolkit(consumer) && consumer.cuda.major() == plan.toolkit.version.major() &&
               (consumer.needs_toolkit ? has_error(check_libraries(snapshot, consumer))
                                       : snapshot.compilers.cuda.major() != consumer.cuda.major());
    });
    if (user == nullptr || !snapshot.python || snapshot.python->is_store_app ||
        !context.editor->may_write_in(snapshot.python->site)) {
        return;
    }
    const std::string name = user->needs_toolkit ? "CUDA_PATH" : "CUDA_HOME";
    plan.scope.consumer = user->id;
    plan.steps.push_back(
        {Message("repair.set-in-environment").with("name", name).with("value", plan.toolkit.folder),
         VariableChanges{.set = {{name, plan.toolkit.folder}}}});
}

/// A toolkit may be meant for another machine, so a misfit with this one only warns.
Findings judge_toolkit(const Snapshot& snapshot, const Version& cuda) {
    const Requirements needs{
        .uses_gpu = true, .cuda = cuda, .parts = {GpuPart()}, .code_unseen = true};
    const std::string title = "nvcc " + cuda.text();
    Findings findings = combine_gpu_and_driver(check_gpu_architecture(snapshot, needs, title),
                                               check_driver_version(snapshot, needs, title));
    for (auto& finding : findings) {
        finding.severity = Severity::Warning;
        finding.consequences.clear();
        if (finding.fix.empty()) {
            finding.fix = {{Message("toolkit.other-version")}};
        }
    }
    return findings;
}

} // namespace

ToolkitPlan plan_toolkit(const RepairContext& context, const Snapshot& snapshot,
                         const ToolkitRequest& request) {
    const Host& host = *context.host;
    Version cuda = choose_version(snapshot, request.cuda);
    const Version first =
        request.through_pip ? first_toolkit_in_wheels() : first_toolkit_in_archives();
    if (cuda < first.first(cuda.size())) {
        throw BadRequest(
            request.through_pip
                ? Message("toolkit.no-wheels").with("cuda", cuda).with("first", first)
                : Message("toolkit.no-archives").with("cuda", cuda).with("first", first));
    }
    Manifests manifests(context, cuda_source());
    std::optional<PublishedToolkit> published;
    const auto look_up = [&] {
        published = manifests.find_toolkit(cuda);
        if (!published) {
            throw not_published("cuda@" + cuda.text(), manifests.folders());
        }
    };
    if (cuda.size() == 1 && !request.through_pip) {
        look_up();
        cuda = published.value().release;
    } else if (const auto known = releases_matching(cuda_source().releases, cuda);
               cuda.size() == 1) {
        cuda = known.empty() ? Version{cuda.major(), 0} : known.front().first(2);
    }
    ToolkitPlan plan{{choose_folder(host, snapshot, request, cuda), cuda.first(2)}};
    if (needs_assembly(host, plan.toolkit)) {
        require_rights(context, plan.toolkit.folder);
        if (request.through_pip) {
            plan_wheels(context, snapshot, cuda, plan);
        } else {
            look_up();
            plan_archives(context, published.value(), plan);
        }
    }
    point_framework(context, snapshot, plan);
    plan.warnings = judge_toolkit(snapshot, plan.toolkit.version);
    return plan;
}

void prove_toolkit(const RepairContext& context, const Snapshot& afterwards,
                   const ToolkitPlan& plan, RepairReport& report) {
    const Host& host = *context.host;
    const std::string nvcc = nvcc_of(host, plan.toolkit.folder);
    const CommandResult result =
        host.run({{nvcc, "--version"}, std::chrono::minutes(1), host.facts().environment});
    if (const Version stated = Version::parse(after(result.output, ", V")); stated.known()) {
        report.loaded.push_back({nvcc, stated.text()});
    } else {
        Finding finding{.code = Code::RunFailed,
                        .severity = Severity::Warning,
                        .subject = nvcc,
                        .message = Message("toolkit.does-not-run").with("path", nvcc),
                        .evidence = {found(Message::verbatim(nvcc + " --version"))},
                        .fix = {{Message("install.see-deps"),
                                 Manual{{"cudoctor", "deps", nvcc, "--missing"}}}}};
        append(finding.evidence, quote_ending(result));
        report.findings.push_back(std::move(finding));
    }
    Collector collector(host, false);
    Snapshot building{afterwards, {.toolkits = afterwards.toolkits}};
    building.compilers = describe_compilers(collector, building, nvcc);
    append(report.findings, check_compiling(building));
    if (building.compilers.host.empty()) {
        report.notes.push_back(host.is_windows() ? Message("toolkit.needs-msvc")
                                                 : Message("toolkit.needs-gcc"));
    }
    report.notes.push_back(Message("toolkit.then-use").with("cuda", plan.toolkit.version));
}

} // namespace cudoctor
