#include "tables/cuda.hpp"

#include <algorithm>

#include "base/data.hpp"

namespace cudoctor {
namespace {

const std::vector<DataNode>& rows(std::string_view table) {
    static const DataNode data = load_data("cuda.toml");
    return data[table].rows("rows");
}

bool runs(const GpuTarget& target, const Version& capability) {
    const Version built = target.capability();
    if (target.suffix == "a") {
        return capability == built;
    }
    const bool bound_to_major = !target.is_ptx || target.suffix == "f";
    return capability >= built && (!bound_to_major || capability.major() == built.major());
}

} // namespace

Version cuda_level_of_driver(const Version& driver, Os os) {
    Version level;
    for (const auto& row : rows("levels")) {
        if (driver >= row.version(name_of(os))) {
            level = row.version("cuda");
        }
    }
    return level;
}

Version full_driver_for(const Version& cuda, Os os) {
    for (const auto& row : rows("levels")) {
        if (row.version("cuda") >= cuda.first(2)) {
            return row.version(name_of(os));
        }
    }
    return {};
}

Version minimum_driver_for(const Version& cuda, Os os) {
    for (const auto& row : rows("floors")) {
        if (row.version("cuda").major() == cuda.major()) {
            // 11.0 came out before the driver that its successors need.
            return cuda.first(2) == Version{11, 0} ? full_driver_for(cuda, os)
                                                   : row.version(name_of(os));
        }
    }
    return cuda.major() < 11 ? full_driver_for(cuda, os) : Version();
}

bool driver_is_too_old(const Version& driver, const Version& level, const Version& cuda, Os os) {
    // The level outranks the version: NVIDIA's forward-compatibility package raises only the level.
    if (!cuda.known() || (level.known() && level >= cuda.first(2))) {
        return false;
    }
    if (level.known() && (cuda.major() < 11 || level.major() < cuda.major())) {
        return true;
    }
    if (level.known() && level.minor() > 0) {
        return false;
    }
    const Version minimum = minimum_driver_for(cuda, os);
    const bool level_is_raised = level > cuda_level_of_driver(driver, os);
    return driver.known() && minimum.known() && driver < minimum && !level_is_raised;
}

Generation generation_of(const Version& capability) {
    Generation generation;
    for (const auto& row : rows("generations")) {
        if (capability >= row.version("from")) {
            generation = {row.text("name"), row.version("first_cuda"), row.version("last_cuda"),
                          row.version("last_driver")};
        }
    }
    return generation;
}

CodeFit judge_targets(const std::vector<GpuTarget>& targets, const Version& capability) {
    bool by_ptx = false;
    for (const auto& target : targets) {
        if (runs(target, capability)) {
            if (!target.is_ptx) {
                return CodeFit::Cubin;
            }
            by_ptx = true;
        }
    }
    if (by_ptx) {
        return CodeFit::Ptx;
    }
    // A gap in the list counts as too old: newer builds drop old GPUs, and do not add them.
    const bool any_newer = std::ranges::any_of(
        targets, [&](const GpuTarget& target) { return target.capability() > capability; });
    return any_newer ? CodeFit::GpuTooOld : CodeFit::GpuTooNew;
}

} // namespace cudoctor
