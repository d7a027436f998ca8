#include "apply/install.hpp"

#include <algorithm>

#include "apply/execute.hpp"
#include "apply/nvidia/archive.hpp"
#include "apply/nvidia/components.hpp"
#include "apply/nvidia/load_proof.hpp"
#include "apply/nvidia/toolkits.hpp"
#include "apply/nvidia/verification.hpp"
#include "apply/owners/owner.hpp"
#include "apply/packages/packages.hpp"
#include "apply/paddle_sdk.hpp"
#include "apply/toolkit/plan.hpp"
#include "base/lists.hpp"
#include "collect/files/inspect.hpp"
#include "collect/machine/inventory.hpp"
#include "fixes/package_steps.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

bool is_wheel(const InspectedFile& file) {
    return file.kind == FileKind::Wheel || file.named.kind == FileKind::Wheel;
}

bool is_nvidia_archive(const InspectedFile& file, const Paths& paths) {
    return file.kind == FileKind::Archive &&
           std::ranges::any_of(file.libraries, [&](const InspectedLibrary& library) {
               return component_of(paths.name(library.file.path)) != nullptr;
           });
}

class Installer {
public:
    Installer(const RepairContext& context, CollectOptions target, InstallRequest request,
              RepairReport& report)
        : context_(&context), host_(context.host), target_(std::move(target)),
          request_(std::move(request)), report_(&report),
          snapshot_(require_value(collect(*host_, target_))) {}

    Plan plan() {
        std::vector<ComponentRequest> components;
        for (const auto& item : request_.items) {
            const bool on_disk = host_->kind(host_->absolute(item)) != EntryKind::Missing;
            if (!on_disk && take_kit(item)) {
                continue;
            }
            if (auto component = on_disk ? std::nullopt : ComponentRequest::parse(item)) {
                components.push_back(std::move(*component));
            } else {
                take_files(item);
            }
        }
        Findings warnings = verify();
        append(warnings, std::move(kit_findings_));
        for (const auto& file : inspection_.files) {
            is_wheel(file) ? plan_wheel(file) : plan_archive(file);
        }
        for (const auto& component : components) {
            plan_component(component);
        }
        if (!packages_.empty()) { // A single call lets pip resolve the packages together.
            steps_.push_back({Message("install.through-pip")
                                  .with("requirement", packages_)
                                  .with("prefix", python().prefix),
                              InstallPackages{.packages = packages_,
                                              .from_mirror = true,
                                              .tool = tool_of(python())}});
            plan_for_owner(*context_, snapshot_, steps_);
        }
        if (!wheels_.empty()) {
            require_harmless(*context_, python(), {}, new_releases());
        }
        report_->findings = warnings;
        return {warnings, steps_};
    }

    void carry_out() {
        Execution done;
        Findings not_kept;
        transact(*context_, *report_, [&](Transaction& transaction) {
            if (!wheels_.empty() || !packages_.empty()) {
                transaction.lock(install_site(*context_, python()));
                // Another run may have changed the packages since the plan was made.
                snapshot_.python = require_value(collect(*host_, target_)).python;
            }
            done = execute(transaction, steps_, snapshot_, target_,
                           toolkit_ ? toolkit_->scope : VariableScope());
            not_kept = keep_for_owner(transaction, snapshot_, steps_);
        });
        prove(done);
        append(report_->findings, not_kept);
    }

private:
    /// Plans a whole toolkit or SDK. Returns false if the item names neither.
    bool take_kit(const std::string& item) {
        const std::string name(before(lower(item), "@"));
        const DestinationRequest& wanted = request_.destination;
        if (name == "cuda" && !toolkit_) {
            const Version typed = version_after_at(item);
            toolkit_ = plan_toolkit(
                *context_, snapshot_,
                {typed.known() ? typed : wanted.cuda, wanted.into, request_.through_pip});
            append(steps_, toolkit_->steps);
            append(kit_findings_, toolkit_->warnings);
        } else if (name == "paddle-sdk") {
            if (request_.items.size() > 1 && !wanted.into.empty()) {
                throw BadRequest(Message("install.sdk-alone"));
            }
            Plan sdk = plan_paddle_sdk(*context_, snapshot_, version_after_at(item), wanted);
            sdk_folder_ = actions_of<DownloadArchive>(sdk.steps).front()->destination.folder;
            append(steps_, std::move(sdk.steps));
            append(kit_findings_, std::move(sdk.reasons));
        } else {
            return false;
        }
        return true;
    }

    /// A toolkit that the same command installs takes the other libraries.
    std::vector<Destination> destinations() const {
        return toolkit_ ? std::vector<Destination>{{toolkit_->toolkit.folder, toolkit_->toolkit}}
                        : possible_destinations(*host_, snapshot_, request_.destination);
    }

    /// If a folder has wheels, its other files are ignored: it may be the user's Downloads folder.
    void take_files(const std::string& item) {
        const std::string path = host_->absolute(item);
        if (host_->kind(path) == EntryKind::Missing && !has_text(item, "*")) {
            throw BadRequest(Message("install.no-such-thing").with("name", item));
        }
        const Strings wheels = host_->entries(path, "", ".whl");
        auto files = require_value(inspect_items(*host_, wheels.empty() ? Strings{item} : wheels,
                                                 context_->progress))
                         .files;
        const bool any_wheel = std::ranges::any_of(files, is_wheel);
        std::erase_if(files, [&](const InspectedFile& file) {
            const bool wanted =
                is_wheel(file) ||
                (!any_wheel && (is_nvidia_archive(file, host_->paths()) || !file.faults.empty()));
            return !wanted || file.name_only;
        });
        if (files.empty()) {
            throw BadRequest(Message("install.not-installable").with("path", path));
        }
        append(inspection_.files, std::move(files));
    }

    /// A wheel that a browser renamed passes, because it is installed under its correct name.
    Findings verify() {
        Inspection renamed = inspection_;
        for (auto& file : renamed.files) {
            file.rename_to.clear();
        }
        return require_sound_and_fitting(renamed, snapshot_);
    }

    const Python& python() const {
        if (!snapshot_.python) {
            throw BadRequest(Message("install.no-python"));
        }
        // pip would refuse this itself, but it only installs into our scratch folder.
        if (snapshot_.python->externally_managed &&
            !contains(Strings{"1", "true", "yes"},
                      lower(host_->variable_text("PIP_BREAK_SYSTEM_PACKAGES")))) {
            throw Failure(Message("install.managed").with("path", snapshot_.python->executable));
        }
        return *snapshot_.python;
    }

    void plan_wheel(const InspectedFile& file) {
        if (!request_.destination.into.empty()) {
            throw BadRequest(Message("install.wheels-into"));
        }
        const bool twin = std::ranges::any_of(wheels_, [&](const InspectedFile* other) {
            return other->build.package == file.build.package &&
                   other->build.version == file.build.version;
        });
        if (!twin) {
            wheels_.push_back(&file);
            steps_.push_back({Message("install.wheel")
                                  .with("release", release_title(file.build))
                                  .with("prefix", python().prefix),
                              InstallWheel{std::make_shared<InspectedFile>(file)}});
        }
    }

    /// Skips wheels of the installed version, whose effect is known only after they are unpacked.
    std::vector<Package> new_releases() const {
        std::vector<Package> releases;
        for (const InspectedFile* wheel : wheels_) {
            const Package release{normal_package_name(wheel->build.package), wheel->build.version};
            const Package* const present = python().package(release.name);
            if (present == nullptr || present->version != release.version) {
                releases.push_back(release);
            }
        }
        return releases;
    }

    void plan_archive(const InspectedFile& file) {
        const Archive archive(*context_, file);
        const Destination destination =
            choose_destination(destinations(), file, snapshot_.system.os);
        steps_.push_back({Message("install.archive")
                              .with("name", file.name)
                              .with("count", std::ssize(archive.entries()))
                              .with("folder", destination.folder),
                          UnpackArchive{std::make_shared<InspectedFile>(file), destination}});
    }

    bool goes_through_pip(const Downloadable& source) const {
        const bool has_folder = !request_.destination.into.empty();
        if (has_folder && request_.through_pip) {
            throw BadRequest(Message("install.wheels-into"));
        }
        return request_.through_pip ||
               (!has_folder && !toolkit_ && snapshot_.python &&
                (!target_.target.empty() || source.unpacks_wheel ||
                 (destinations().empty() && !has_text(context_->download.mirror, "://"))));
    }

    void plan_component(const ComponentRequest& component) {
        const Downloadable& source = component.source();
        const Version& cuda = toolkit_ ? toolkit_->toolkit.version : request_.destination.cuda;
        if (goes_through_pip(source)) {
            append(packages_, packages_for(snapshot_, component,
                                           cuda.known() ? cuda : cuda_of_target(snapshot_)));
            add_once(steps_, licence_step(source.licence));
        } else {
            add_new_steps(steps_,
                          download_steps(source, plan_download(*context_, snapshot_, component,
                                                               cuda, destinations())));
        }
    }

    void advise(const Execution::Placed& placed) {
        const Paths paths = host_->paths();
        const auto* const library = find_first(placed.files, [&](const std::string& path) {
            return component_of(paths.name(path)) != nullptr;
        });
        if (library == nullptr) {
            return;
        }
        const std::string folder = paths.parent(*library);
        if (std::ranges::any_of(snapshot_.system.library_path(), [&](const std::string& entry) {
                return paths.same(host_->real_path(entry), folder);
            })) {
            return;
        }
        const auto name = snapshot_.system.library_path_name();
        const auto& toolkit = placed.destination.toolkit;
        add_once(report_->notes,
                 toolkit
                     ? Message("install.then-use").with("name", name).with("cuda", toolkit->version)
                     : Message("install.then-add").with("name", name).with("folder", folder));
    }

    /// A load failure is a warning for an archive, whose dependencies may come separately. It is an
    /// error for a wheel, because pip has installed all of its dependencies.
    void prove(const Execution& done) {
        if (report_->change.empty()) {
            add_once(report_->notes, Message("install.already"));
        }
        for (const auto& placed : done.placed) {
            if (placed.destination.folder == sdk_folder_) {
                report_->notes.push_back(Message("install.then-new").with("folder", sdk_folder_));
                continue;
            }
            const auto& toolkit = placed.destination.toolkit;
            prove_loading(*context_, snapshot_, placed.files,
                          toolkit ? Strings{library_folder_of(*host_, *toolkit)} : Strings(),
                          Severity::Warning, *report_);
            advise(placed);
        }
        if (!done.package_files.empty()) {
            prove_loading(*context_, snapshot_, done.package_files,
                          nvidia_wheel_folders(*host_, python().site), Severity::Error, *report_);
        }
        const Snapshot afterwards = require_value(collect(*host_, target_));
        if (toolkit_) {
            prove_toolkit(*context_, afterwards, *toolkit_, *report_);
        }
        Findings left = diagnose_libraries(afterwards);
        append(left, check_companions(afterwards));
        if (std::ranges::count(left, Severity::Error, &Finding::severity) > 0) {
            add_once(report_->notes, Message("install.then-fix"));
        }
    }

    const RepairContext* context_;
    const Host* host_;
    CollectOptions target_;
    InstallRequest request_;
    RepairReport* report_;
    Snapshot snapshot_;
    Inspection inspection_;
    Fix steps_;
    std::vector<const InspectedFile*> wheels_;
    Strings packages_;
    std::optional<ToolkitPlan> toolkit_;
    std::string sdk_folder_;
    Findings kit_findings_;
};

} // namespace

Proposal propose_install(const RepairContext& context, const CollectOptions& target,
                         const InstallRequest& request, RepairReport& report) {
    const auto installer = std::make_shared<Installer>(context, target, request, report);
    Proposal proposal{installer->plan()};
    if (proposal.plan.steps.empty()) {
        report.notes.push_back(Message("install.already"));
    } else {
        proposal.apply = [installer] { installer->carry_out(); };
    }
    return proposal;
}

} // namespace cudoctor
