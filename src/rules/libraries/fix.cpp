// Plans a single fix for all of a framework's missing and wrong libraries.
#include <algorithm>

#include "base/lists.hpp"
#include "fixes/machine_steps.hpp"
#include "fixes/package_steps.hpp"
#include "fixes/system_packages.hpp"
#include "rules/libraries/libraries.hpp"
#include "rules/libraries/supply.hpp"
#include "solver/builds.hpp"

namespace cudoctor {
namespace {

bool is_own_and_shadowed(const LibraryCopy& copy) {
    return copy.verdict == Verdict::Shadowed && copy.rule == SearchRule::Runpath;
}

class Planner {
public:
    Planner(const Snapshot& snapshot, const Consumer& consumer)
        : snapshot_(&snapshot), consumer_(&consumer),
          python_(snapshot.python ? &*snapshot.python : nullptr), paths_(snapshot.paths()),
          supply_(snapshot, consumer) {}

    void repair(const LibraryUse& use) {
        const Component* const component = component_of(use.name);
        if (component == nullptr) {
            fix_other_library(use);
        } else if (!contains(repaired_, component)) {
            repaired_.push_back(component);
            if (const std::string real = real_name_of(use); !real.empty()) {
                add_steps({{Message("fix.copy-under-name")
                                .with("framework", consumer_->title)
                                .with("real", real)
                                .with("name", use.name)
                                .with("cuda", consumer_->cuda)}});
            } else if (brings_its_own(use, *component)) {
                restore(use, *component);
            } else if (has_cuda_extra(*component) && !is_unpacked_already(use, *component)) {
                call_cuda_extra(*component);
            } else {
                supply(use, *component);
            }
        }
    }

    Fix finish() {
        // The download comes first, so that nothing has been set aside if it fails.
        Fix fix = supply_.install_wheels();
        add_steps(supply_.set_aside_rivals());
        append(fix, std::move(steps_));
        add(fix, remove_from_library_path(*snapshot_, intruding_folders_));
        append(fix, supply_.extend_search());
        return fix;
    }

private:
    void add_steps(Fix steps) { add_new_steps(steps_, std::move(steps)); }

    /// Returns NVIDIA's name for a DLL that the framework opens by a name that no release has.
    std::string real_name_of(const LibraryUse& use) const {
        if (snapshot_->system.os != Os::Windows || !use.by_name || !use.copies.empty() ||
            !consumer_->profile().opens_unversioned_names) {
            return {};
        }
        const std::string real =
            library_file_for_cuda(LibraryName::parse(use.name).stem, consumer_->cuda, Os::Windows);
        return paths_.same(real, use.name) ? "" : real;
    }

    bool has_cuda_extra(const Component& component) const {
        const std::string& binds = consumer_->profile().binds;
        return !consumer_->cuda_extra.request.empty() &&
               (binds.empty() ? component.id != "tensorrt" : component.id == binds);
    }

    /// Users often unpack TensorRT's archive and install only its bindings. Using that copy saves a
    /// download of gigabytes.
    bool is_unpacked_already(const LibraryUse& use, const Component& component) const {
        return component.id == "tensorrt" && !consumer_->is_store_app && use.chosen() == nullptr &&
               !find_fitting_folders(*snapshot_, *consumer_, use).empty();
    }

    bool brings_its_own(const LibraryUse& use, const Component& component) const {
        const Dependency* const dependency = consumer_->dependency_for(component);
        const bool wheel_is_shadowed = std::ranges::any_of(use.copies, is_own_and_shadowed);
        return consumer_->profile().brings_its_libraries ||
               (dependency != nullptr && !dependency->pin().empty()) ||
               (!use.owner.empty() && use.owner == consumer_->package) ||
               (has_cuda_extra(component) && (!use.owner.empty() || wheel_is_shadowed));
    }

    /// Returns another framework that pins a wheel which `cuda_extra` would replace or overwrite.
    const Consumer* find_rival() const {
        return find_first(snapshot_->consumers, [&](const Consumer& other) {
            return std::ranges::any_of(
                consumer_->cuda_extra.dependencies, [&](const Dependency& ours) {
                    const Component* const component = component_of_package(ours.package);
                    const Dependency* const theirs =
                        component != nullptr ? other.dependency_for(*component) : nullptr;
                    return theirs != nullptr && !theirs->pin().empty() &&
                           (theirs->package == ours.package ? !ours.allows(theirs->pin())
                                                            : component->id == "cudnn");
                });
        });
    }

    /// Installs the package or extra that brings NVIDIA's wheels, which the framework then finds.
    void call_cuda_extra(const Component& component) {
        const std::string& request = consumer_->cuda_extra.request;
        if (const Consumer* const rival = find_rival()) {
            add_steps({{Message("fix.own-environment")
                            .with("framework", consumer_->title)
                            .with("other", rival->title)
                            .with("request", request)}});
            return;
        }
        add_steps(install_steps(*python_,
                                Message("fix.install-supplier").with("framework", consumer_->title),
                                {.packages = {request}}));
        for (const LibraryUse* use : uses_of(*consumer_, component)) {
            if (use->chosen() != nullptr && use->chosen()->rule == SearchRule::LdLibraryPath) {
                add_once(intruding_folders_, paths_.parent(file_of(use).path));
            }
        }
    }

    void reinstall_framework() {
        add_steps(consumer_->from_conda || consumer_->package.empty()
                      ? Fix{{Message("fix.reinstall-by-hand").with("framework", consumer_->title)}}
                      : reinstall_steps(*snapshot_, installed_build(*snapshot_, *consumer_)));
    }

    /// Reinstalls the package that owns the library, or the package that should contain it.
    void reinstall_owner(const LibraryUse& use, const Component* component) {
        const Dependency* const pin =
            component != nullptr ? consumer_->dependency_for(*component) : nullptr;
        const Package* package = python_->package(use.owner);
        if (package == nullptr && component != nullptr && !consumer_->dependencies.empty()) {
            package = find_first(python_->packages, [&](const Package& p) {
                return component_of_package(p.name) == component;
            });
        }
        if (pin != nullptr && !pin->pin().empty()) {
            add_steps(
                reinstall_steps(*snapshot_, {.package = pin->package, .version = pin->pin()}));
        } else if (package != nullptr && package->name != consumer_->package &&
                   (use.chosen() == nullptr || !use.owner.empty())) {
            add_steps(reinstall_steps(*snapshot_,
                                      {.package = package->name, .version = package->version}));
        } else if (use.owner.empty() && !consumer_->dependencies.empty()) {
            add_steps(complete_steps(*snapshot_, installed_build(*snapshot_, *consumer_)));
        } else {
            reinstall_framework();
        }
    }

    void fix_other_library(const LibraryUse& use) {
        if (!use.owner.empty()) {
            reinstall_owner(use, nullptr);
        } else if (const LibraryCopy* const damaged = use.find(Verdict::Damaged);
                   damaged != nullptr && use.find(Verdict::Shadowed) != nullptr) {
            add_steps({set_aside_step(*damaged)});
        } else if (is_driver_library(use.name)) {
            add_steps(driver_steps(*snapshot_, {}));
        } else if (is_vc_runtime(use.name)) {
            add_steps({{Message("fix.vc-runtime")}});
        } else if (paths_.same(use.name, "dxcore.dll")) {
            add_steps({{Message("fix.update-windows").with("name", use.name)}});
        } else if (const FrameworkProfile* const framework = framework_of_library(use.name);
                   framework != nullptr && framework->id != consumer_->id) {
            add_steps({{Message("fix.import-framework-first")
                            .with("name", use.name)
                            .with("framework", framework->title)
                            .with("module", framework->module)}});
        } else if (const auto step = system_package_step(snapshot_->system, use.name)) {
            add_steps({*step});
        } else if (snapshot_->system.os == Os::Windows) {
            add_steps({{Message("fix.supply-by-hand")
                            .with("name", use.name)
                            .with("folder", paths_.parent(use.needed_by))}});
        } else {
            add_steps({{Message("fix.system-package").with("name", use.name)}});
        }
    }

    /// Repairs a library that comes with the framework, by unshadowing or reinstalling its copy.
    void restore(const LibraryUse& use, const Component& component) {
        bool displaced = false;
        for (const LibraryUse* member : uses_of(*consumer_, component)) {
            const auto own = std::ranges::find_if(member->copies, is_own_and_shadowed);
            for (auto copy = member->copies.begin(); own != member->copies.end() && copy != own;
                 ++copy) {
                if (copy->rule == SearchRule::LdLibraryPath) {
                    add_once(intruding_folders_, paths_.parent(copy->file.path));
                    displaced = true;
                }
            }
        }
        if (!displaced) {
            reinstall_owner(use, &component);
        }
    }

    /// Supplies a library that the framework expects on the machine, from the disk or a wheel.
    void supply(const LibraryUse& use, const Component& component) {
        if (consumer_->is_store_app) {
            add_steps({{Message("fix.leave-store-python")}});
            return;
        }
        const Strings folders = find_fitting_folders(*snapshot_, *consumer_, use);
        if (consumer_->needs_toolkit && (folders.empty() || snapshot_->system.os == Os::Windows)) {
            add_steps({choose_toolkit_step(*snapshot_, consumer_->cuda)});
            return;
        }
        if (folders.empty() && component.id == "zlib" &&
            consumer_->main_cudnn() != nullptr) { // Later builds of cuDNN link zlib statically.
            for (const LibraryUse* cudnn : uses_of(*consumer_, *find_component("cudnn"))) {
                repair(*cudnn);
            }
            return;
        }
        if (!folders.empty()) {
            supply_.let_win(component, folders);
            add_steps(supply_.set_aside_rivals());
            return;
        }
        if (consumer_->is_native()) {
            add_steps({archive_step(*snapshot_, *consumer_, use)});
            return;
        }
        for (const auto& wheel :
             wheels_of(component, consumer_->cuda.major(), snapshot_->system.os)) {
            if (serves(wheel, use, component)) {
                supply_.download(component, wheel, !use.owner.empty());
                return;
            }
        }
        if (component.package.empty() && component.id != "zlib") {
            add_steps({supply_by_hand_step(use)});
            return;
        }
        add_steps({component.id == "cudnn" ? FixStep{Message("fix.download-cudnn")
                                                         .with("version", consumer_->cudnn.first(2))
                                                         .with("major", consumer_->cudnn.major())
                                                         .with("cuda", consumer_->cuda)}
                                           : install_toolkit_step(consumer_->cuda)});
    }

    bool serves(const Wheel& wheel, const LibraryUse& use, const Component& component) const {
        if (component.id == "cudnn") {
            return cudnn_fits(*snapshot_, *consumer_, wheel.version, {});
        }
        // TensorRT's major version is independent of CUDA's.
        return component.id != "tensorrt" ||
               (wheel.version.major() == LibraryName::parse(use.name).number.major() &&
                tensorrt_fits(*snapshot_, *consumer_, wheel.version));
    }

    const Snapshot* snapshot_;
    const Consumer* consumer_;
    const Python* python_; ///< The pointer is null for a native program, whose fix needs no Python.
    Paths paths_;
    std::vector<const Component*> repaired_;
    Fix steps_;
    Strings intruding_folders_;
    LibrarySupply supply_;
};

} // namespace

FixStep set_aside_step(const LibraryCopy& copy) {
    return {copy.rule == SearchRule::SystemFolder ? Message("fix.set-aside-as-administrator")
                                                  : Message("fix.set-aside"),
            RenameFile{copy.file.path, copy.file.path + ".disabled"}};
}

Fix plan_library_fix(const Snapshot& snapshot, const Consumer& consumer,
                     const LibraryFaults& faults) {
    Planner planner(snapshot, consumer);
    for (const auto& fault : faults) {
        planner.repair(*fault.use);
    }
    Fix fix = planner.finish();
    if (fix.empty() && !faults.empty()) { // The only copy that seemed to fit is the faulty one.
        fix = {{Message("fix.one-release").with("name", faults.front().use->name)}};
    }
    return fix;
}

} // namespace cudoctor
