// A native program has no pip, so its libraries come from NVIDIA's archives.
#include "rules/libraries/libraries.hpp"
#include "tables/downloads.hpp"

namespace cudoctor {
namespace {

/// Before release 10, the only wheel of the libraries is that of 8.6 for CUDA 12 on Linux.
bool has_tensorrt_wheel(const Version& version, const Version& cuda, Os os) {
    return version.major() >= 10 ||
           (version == Version{8, 6} && cuda.major() == 12 && os == Os::Linux);
}

} // namespace

FixStep supply_by_hand_step(const LibraryUse& use) {
    return {Message("fix.supply-component")
                .with("product", component_of(use.name)->title)
                .with("name", use.name)};
}

FixStep archive_step(const Snapshot& snapshot, const Consumer& program, const LibraryUse& use) {
    const Component& component = *component_of(use.name);
    const Downloadable* const source = find_downloadable(component.id);
    if (source == nullptr || !program.cuda.known() || snapshot.system.home.empty()) {
        return supply_by_hand_step(use);
    }
    const std::string cuda = program.cuda.first(1).text();
    Version version =
        (source->part_of_cuda ? program.cuda : LibraryName::parse(use.name).number).first(1);
    // On Linux, Paddle asks for names without a version. It needs the TensorRT that it was built
    // with.
    version = component.id == "cudnn" && !version.known() ? program.cudnn.first(1) : version;
    version = component.id == "tensorrt" && program.tensorrt.known() ? program.tensorrt.first(2)
                                                                     : version;
    const bool is_published = source->unpacks_wheel
                                  ? has_tensorrt_wheel(version, program.cuda, snapshot.system.os)
                                  : !releases_matching(source->releases, version).empty();
    if (!version.known() || !is_published) {
        return supply_by_hand_step(use);
    }
    const std::string folder = snapshot.paths().join(
        snapshot.system.home, "nvidia-libraries/" + component.id + version.text() + "-cuda" + cuda);
    return {Message("fix.install-archive")
                .with("product", component.title)
                .with("licence", source->licence),
            InstallComponent{component.id, version, program.cuda.first(1), folder}};
}

} // namespace cudoctor
