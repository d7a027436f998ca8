// Checks that the loaded cuDNN files come from one release, and that it is the right one.
#include <algorithm>

#include "base/lists.hpp"
#include "fit/companions.hpp"
#include "model/describe.hpp"
#include "rules/libraries/libraries.hpp"

namespace cudoctor {
namespace {

class CudnnCheck {
public:
    CudnnCheck(const Snapshot& snapshot, const Consumer& consumer, LibraryUses loaded)
        : snapshot_(&snapshot), consumer_(&consumer), loaded_(std::move(loaded)),
          main_(consumer.main_cudnn()), core_(main_) {
        std::erase_if(loaded_, [&](const LibraryUse* use) {
            return file_of(use).abi.major() != file_of(main_).abi.major();
        });
        const CudnnLayout layout = cudnn_layout(file_of(main_).abi.major());
        for (const LibraryUse* use : loaded_) {
            if (!layout.parts.empty() &&
                LibraryName::parse(use->name).stem == layout.parts.front().stem) {
                core_ = use;
            }
        }
    }

    /// Returns only the most severe fault, because one new cuDNN repairs them all.
    std::optional<LibraryFault> run() const {
        for (const auto check :
             {&CudnnCheck::other_major, &CudnnCheck::mixed_parts, &CudnnCheck::too_new_for_gpu,
              &CudnnCheck::too_old, &CudnnCheck::other_cuda, &CudnnCheck::foreign_main,
              &CudnnCheck::in_other_toolkit}) {
            if (auto fault = (this->*check)()) {
                return fault;
            }
        }
        return std::nullopt;
    }

private:
    Message release(const LibraryUse* use) const {
        return describe_release(file_of(use), snapshot_->paths());
    }

    LibraryFault not_the_build(const LibraryUse* use, Severity severity) const {
        return wrong_copy(*snapshot_, use, severity,
                          Message("library.wrong-cudnn")
                              .with("framework", consumer_->title)
                              .with("wanted", consumer_->cudnn.first(2))
                              .with("major", consumer_->cudnn.major())
                              .with("release", release(use)));
    }

    LibraryFault mixed(const LibraryUse* stranger, const LibraryUse* other,
                       Severity severity) const {
        LibraryFault fault = wrong_copy(
            *snapshot_, stranger, severity,
            Message("library.mixed").with("name", stranger->name).with("other", other->name));
        fault.finding.evidence.push_back(describe_copy(*other->chosen(), snapshot_->paths()));
        return fault;
    }

    std::optional<LibraryFault> other_major() const {
        const Version& abi = file_of(main_).abi;
        const bool differs =
            consumer_->cudnn.known() && abi.known() && abi.major() != consumer_->cudnn.major();
        return differs ? std::optional(not_the_build(main_, Severity::Error)) : std::nullopt;
    }

    /// cuDNN's parts compare their versions at start-up, and refuse to run if these differ.
    std::optional<LibraryFault> mixed_parts() const {
        const Version& version = file_of(core_).version;
        for (const LibraryUse* use : loaded_) {
            if (use != main_ && version.known() && file_of(use).version.known() &&
                file_of(use).version != version) {
                const bool core_is_odd = file_of(use).version == file_of(main_).version;
                return core_is_odd ? mixed(core_, use, Severity::Error)
                                   : mixed(use, core_, Severity::Error);
            }
        }
        for (const LibraryUse* use : loaded_) {
            const std::int64_t days = days_linked_apart(file_of(use), file_of(core_));
            if (use != main_ && days > 0) {
                LibraryFault fault = mixed(use, core_, Severity::Error);
                fault.finding.evidence = {because(Message("library.linked-apart")
                                                      .with("path", file_of(use).path)
                                                      .with("other", file_of(core_).path)
                                                      .with("days", days))};
                return fault;
            }
        }
        return std::nullopt;
    }

    std::optional<LibraryFault> too_new_for_gpu() const {
        const Version& version = file_of(core_).version;
        if (!cudnn_drops_gpus(*snapshot_, version)) {
            return std::nullopt;
        }
        return wrong_copy(*snapshot_, core_, Severity::Error,
                          Message("library.drops-gpu")
                              .with("release", release(core_))
                              .with("capability", minimum_capability_of_cudnn(version)));
    }

    /// Most frameworks refuse an older cuDNN. Paddle only warns, and some of its wheels pin one.
    std::optional<LibraryFault> too_old() const {
        const Dependency* const pin = consumer_->dependency_for(*find_component("cudnn"));
        for (const LibraryUse* use : {main_, core_}) {
            const Version version = file_of(use).version.first(2);
            if (!version.known() || version >= consumer_->cudnn.first(2) ||
                (pin != nullptr && version == Version::parse(pin->pin()).first(2))) {
                continue;
            }
            const bool hides_better =
                std::ranges::any_of(use->copies, [&](const LibraryCopy& copy) {
                    return copy.verdict == Verdict::Shadowed &&
                           copy.file.version.first(2) >= consumer_->cudnn.first(2);
                });
            if (consumer_->profile().refuses_older_cudnn || hides_better) {
                return not_the_build(use, Severity::Error);
            }
            LibraryFault fault = not_the_build(use, Severity::Warning);
            fault.finding.evidence.push_back(because(Message("library.older-may-fail")));
            return fault;
        }
        return std::nullopt;
    }

    std::optional<LibraryFault> other_cuda() const {
        const Version& cuda = file_of(core_).cuda;
        if (!cuda_differs(cuda, consumer_->cuda)) {
            return std::nullopt;
        }
        const bool same_release = file_of(main_).version == file_of(core_).version;
        return for_other_cuda(*snapshot_, *consumer_, same_release ? main_ : core_, cuda);
    }

    /// Warns if the main library is from another release. It only forwards calls, so it may work.
    std::optional<LibraryFault> foreign_main() const {
        const Paths paths = snapshot_->paths();
        const LibraryFile& main = file_of(main_);
        const LibraryFile& core = file_of(core_);
        bool foreign = main.version.known() && core.version.known() && main.version != core.version;
        if (!main.version.known() || !core.version.known()) {
            const std::string own = paths.join(paths.parent(core.path), paths.name(main.path));
            const auto* beside = find_first(snapshot_->libraries, [&](const InstalledLibrary& l) {
                return paths.same(l.file.path, own);
            });
            foreign = beside != nullptr && beside->file.fingerprint != main.fingerprint;
        }
        if (!foreign || consumer_->profile().brings_main_cudnn) {
            return std::nullopt;
        }
        const bool main_intrudes = main_->find(Verdict::Shadowed) != nullptr &&
                                   core_->chosen()->rule != SearchRule::LdLibraryPath;
        LibraryFault fault = main_intrudes ? mixed(main_, core_, Severity::Warning)
                                           : mixed(core_, main_, Severity::Warning);
        fault.finding.evidence.push_back(because(Message("library.main-may-fail")));
        return fault;
    }

    std::optional<LibraryFault> in_other_toolkit() const {
        const Toolkit* const holder = snapshot_->toolkit_holding(file_of(main_).path);
        const Version& cuda = file_of(core_).cuda;
        const auto* proper = find_first(snapshot_->toolkits, [&](const Toolkit& toolkit) {
            return toolkit.version.major() == cuda.major() &&
                   snapshot_->toolkit_holding(toolkit.folder) != nullptr;
        });
        if (holder == nullptr || proper == nullptr || !cuda_differs(cuda, holder->version)) {
            return std::nullopt;
        }
        const Paths paths = snapshot_->paths();
        LibraryFault fault = wrong_copy(*snapshot_, main_, Severity::Warning,
                                        Message("library.in-other-toolkit")
                                            .with("release", release(core_))
                                            .with("toolkit", holder->version));
        fault.finding.fix = {
            {Message("fix.move-cudnn")
                 .with("from", paths.parent(file_of(main_).path))
                 .with("to", paths.join(proper->folder,
                                        snapshot_->system.os == Os::Windows ? "bin" : "lib64"))}};
        return fault;
    }

    const Snapshot* snapshot_;
    const Consumer* consumer_;
    LibraryUses loaded_;
    const LibraryUse* main_;
    const LibraryUse* core_; ///< The part with the version (before cuDNN 8, the main library).
};

} // namespace

std::optional<LibraryFault> find_wrong_cudnn(const Snapshot& snapshot, const Consumer& consumer,
                                             LibraryUses loaded) {
    return consumer.main_cudnn() != nullptr
               ? CudnnCheck(snapshot, consumer, std::move(loaded)).run()
               : std::nullopt;
}

} // namespace cudoctor
