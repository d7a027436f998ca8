#include <algorithm>

#include "base/lists.hpp"
#include "fit/driver.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/libraries/libraries.hpp"

namespace cudoctor {
namespace {

/// True if an outside copy shadows the copy in the wheel that the framework was tested with.
bool displaces_wheel(const Snapshot& snapshot, const Consumer& consumer, const LibraryUse* use) {
    const Paths paths = snapshot.paths();
    const std::string wheels = paths.join(paths.parent(consumer.folder), "nvidia");
    return (!consumer.dependencies.empty() || !consumer.cuda_extra.request.empty()) &&
           !paths.is_within(file_of(use).path, wheels) &&
           std::ranges::any_of(use->copies, [&](const LibraryCopy& copy) {
               return paths.is_within(copy.file.path, wheels) &&
                      copy.file.fingerprint != file_of(use).fingerprint;
           });
}

/// TensorRT refuses a caller that was compiled with later headers than its own.
std::optional<LibraryFault> check_bound_release(const Snapshot& snapshot, const Consumer& consumer,
                                                const LibraryUse* use) {
    const Version loaded = file_of(use).version.first(3);
    const Version bindings = Version::parse(consumer.version).first(3);
    if (component_of(use->name)->id != consumer.profile().binds || !loaded.known() ||
        !bindings.known() || loaded == bindings) {
        return std::nullopt;
    }
    return wrong_copy(snapshot, use,
                      loaded.first(2) < bindings.first(2) ? Severity::Error : Severity::Warning,
                      Message("library.not-the-bindings")
                          .with("version", bindings)
                          .with("release", describe_release(file_of(use), snapshot.paths())));
}

/// cuda-pathfinder takes the newest CUDA that it finds, whatever its caller was built for.
std::optional<LibraryFault>
check_pathfinders_pick(const Snapshot& snapshot, const Consumer& consumer, const LibraryUse* use) {
    const std::string stem = LibraryName::parse(use->name).stem;
    const Os os = snapshot.system.os;
    if (consumer.profile().package_for_cuda.empty() || stem != "nvrtc" ||
        use->name == library_file_for_cuda(stem, consumer.cuda, os)) {
        return std::nullopt;
    }
    const int number = file_of(use).abi.major();
    const Version cuda{number > 100 ? number / 10 : number};
    LibraryFault fault = for_other_cuda(snapshot, consumer, use, cuda);
    // The wheel for the newer CUDA always wins, so the fix switches the framework to that CUDA.
    if (has_text(file_of(use).path, "cu" + cuda.text())) {
        fault.finding.fix = replace_steps(
            snapshot, consumer,
            {.package = replace_all(consumer.profile().package_for_cuda, "{}", cuda.text()),
             .version = consumer.version,
             .cuda = cuda,
             .extra = "ctk"});
    }
    return fault;
}

std::optional<LibraryFault> check_one_file(const Snapshot& snapshot, const Consumer& consumer,
                                           const LibraryUse* use) {
    if (!use->missing_symbols.empty()) {
        return describe_missing_symbols(snapshot, *use);
    }
    for (const auto check : {check_bound_release, check_pathfinders_pick}) {
        if (auto fault = check(snapshot, consumer, use)) {
            return fault;
        }
    }
    // Among these libraries, only cuBLAS has the CUDA version as its ABI number.
    const LibraryName wanted = LibraryName::parse(wanted_file_name(snapshot, consumer, *use));
    const Version& abi = file_of(use).abi;
    if (use->name.ends_with(".so") && wanted.number.known() && abi.known() &&
        abi != wanted.number) {
        return for_other_cuda(snapshot, consumer, use,
                              wanted.stem.starts_with("cublas") ? abi : Version());
    }
    if (!use->owner.empty()) {
        LibraryFault fault = wrong_copy(
            snapshot, use, Severity::Warning,
            Message("library.stand-in").with("name", use->name).with("package", use->owner));
        fault.finding.code = Code::LibraryMissing;
        return fault;
    }
    if (displaces_wheel(snapshot, consumer, use)) {
        return wrong_copy(snapshot, use, Severity::Warning,
                          Message("library.displaces-wheel")
                              .with("name", use->name)
                              .with("framework", consumer.title));
    }
    return std::nullopt;
}

} // namespace

LibraryFault for_other_cuda(const Snapshot& snapshot, const Consumer& consumer,
                            const LibraryUse* use, const Version& cuda) {
    const Driver& driver = snapshot.driver;
    const bool beyond_driver = driver_is_too_old(driver, cuda, snapshot.system.os);
    LibraryFault fault =
        wrong_copy(snapshot, use, beyond_driver ? Severity::Error : Severity::Warning,
                   Message("library.other-cuda")
                       .with("framework", consumer.title)
                       .with("wanted", consumer.cuda)
                       .with("release", describe_release(file_of(use), snapshot.paths())));
    fault.finding.evidence.push_back(because(
        beyond_driver ? Message("library.beyond-driver").with("driver", describe_driver(driver))
                      : Message("library.two-cudas")));
    return fault;
}

LibraryFault wrong_copy(const Snapshot& snapshot, const LibraryUse* use, Severity severity,
                        Message message) {
    Finding finding{.code = Code::LibraryVersionMismatch,
                    .severity = is_essential(use->feature) ? severity : Severity::Warning,
                    .subject = use->name,
                    .message = std::move(message)};
    for (const auto& copy : use->copies) {
        if (copy.verdict == Verdict::Chosen || copy.verdict == Verdict::Shadowed) {
            finding.evidence.push_back(describe_copy(copy, snapshot.paths()));
        }
    }
    return {std::move(finding), use};
}

LibraryFaults find_wrong_libraries(const Snapshot& snapshot, const Consumer& consumer) {
    LibraryFaults faults;
    for (const auto& component : components()) {
        LibraryUses loaded = uses_of(consumer, component);
        std::erase_if(loaded, [](const LibraryUse* use) {
            return use->chosen() == nullptr || use->feature == Feature::Unused;
        });
        std::optional<LibraryFault> gravest;
        if (component.id == "cudnn") {
            gravest = find_wrong_cudnn(snapshot, consumer, loaded);
        }
        for (const LibraryUse* use : loaded) {
            auto fault = check_one_file(snapshot, consumer, use);
            if (fault && (!gravest || fault->finding.severity < gravest->finding.severity)) {
                gravest = std::move(fault);
            }
        }
        add(faults, std::move(gravest));
    }
    return faults;
}

} // namespace cudoctor
