#include "model/what_if.hpp"

#include "base/lists.hpp"

namespace cudoctor {
namespace {

/// NVIDIA's container runtime supplies these, so an image without them is healthy.
bool comes_with_driver(const std::string& name) {
    const std::string stem = LibraryName::parse(name).stem;
    return is_driver_library(name) || stem.starts_with("nvidia-") || stem == "nvcuvid";
}

void supply_driver(std::vector<LibraryUse>& libraries, Snapshot& snapshot) {
    const bool is_windows = snapshot.system.os == Os::Windows;
    for (auto& use : libraries) {
        if (!comes_with_driver(use.name)) {
            continue;
        }
        // A stub that the target puts first on its search path goes with it to the other machine.
        if (const LibraryCopy* const own = use.chosen();
            own != nullptr && use.name == "libcuda.so.1" && has_text(own->file.path, "/stubs/")) {
            constexpr std::int64_t stub_library = 34;
            snapshot.driver.cuda = {ProbeOutcome::Failed, own->file.path, "cuInit", stub_library};
            continue;
        }
        use = {.name = use.name,
               .needed_by = use.needed_by,
               .by_name = use.by_name,
               .feature = use.feature};
        if (snapshot.driver.cuda.outcome != ProbeOutcome::Absent) {
            use.copies = {{{.path = use.name},
                           is_windows ? SearchRule::SystemFolder : SearchRule::DefaultFolder}};
        }
    }
}

} // namespace

void assume_machine(Snapshot& snapshot, const Machine& other) {
    snapshot.is_what_if = true;
    snapshot.adapters = other.adapters;
    snapshot.driver = other.driver;
    snapshot.gpus = other.gpus;
    snapshot.deep.clear();
    System& system = snapshot.system;
    system.lacks_avx = other.system.lacks_avx;
    system.wsl = other.system.wsl;
    system.has_wsl_driver = other.system.has_wsl_driver;
    system.container = other.system.container;
    system.page_file_mib = other.system.page_file_mib;
    std::erase_if(system.variables,
                  [](const Variable& one) { return one.name == visible_devices; });
    if (const Variable* const list = other.system.variable(visible_devices)) {
        system.variables.push_back(*list);
    }
    for (auto* group : {&snapshot.consumers, &snapshot.extensions}) {
        for (auto& consumer : *group) {
            supply_driver(consumer.libraries, snapshot);
            for (auto& variant : consumer.variants) {
                supply_driver(variant.libraries, snapshot);
            }
        }
    }
}

} // namespace cudoctor
