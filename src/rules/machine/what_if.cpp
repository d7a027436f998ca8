// A described machine need not exist, so its parts are checked against each other too.
#include "model/what_if.hpp"
#include "fit/driver.hpp"
#include "fit/gpu.hpp"
#include "fixes/machine_steps.hpp"
#include "model/describe.hpp"
#include "rules/machine/driver_errors.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

std::optional<Finding> check_described_driver(const Snapshot& snapshot) {
    const Version& driver = snapshot.driver.version;
    // A real driver states its level, and has proved that it drives the GPUs that it lists.
    if (!snapshot.is_what_if || !snapshot.driver.level_from_table || !driver.known()) {
        return std::nullopt;
    }
    for (const Gpu* gpu : snapshot.gpus_in_use()) {
        if (!driver_lacks_gpu(driver, *gpu, snapshot.system.os)) {
            continue;
        }
        const bool is_dropped = is_past_last_driver(driver, gpu->capabilities.back());
        return Finding{
            .code = is_dropped ? Code::GpuTooOld : Code::DriverTooOld,
            .severity = severity_of_gpu_loss(snapshot),
            .subject = is_dropped ? gpu->name : driver.text(),
            .message = Message("driver.lacks-gpu").with("version", driver).with("gpu", gpu->name),
            .evidence = {found(describe_gpu(*gpu))},
            .fix = driver_steps(snapshot, is_dropped ? Version()
                                                     : first_driver_for(*gpu, snapshot.system.os))};
    }
    return std::nullopt;
}

Findings diagnose_on(Snapshot& snapshot, const Machine& other) {
    assume_machine(snapshot, other);
    if (snapshot.system.os == other.system.os) {
        return diagnose_target(snapshot);
    }
    return {{.code = Code::PlatformUnsupported,
             .subject = std::string(name_of(other.system.os)),
             .message = Message("what-if.other-system"),
             .evidence = {contrast("os", name_of(snapshot.system.os), name_of(other.system.os))},
             .fix = {{Message("what-if.check-pins")}}}};
}

} // namespace cudoctor
