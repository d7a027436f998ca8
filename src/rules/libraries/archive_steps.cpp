// A native program has no pip, so its libraries come from NVIDIA's archives.
#include "rules/libraries/libraries.hpp"
#include "tables/downloads.hpp"

namespace cudoctor {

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
    const Version version =
        (source->part_of_cuda ? program.cuda : LibraryName::parse(use.name).number).first(1);
    if (!version.known() || releases_matching(source->releases, version).empty()) {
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
