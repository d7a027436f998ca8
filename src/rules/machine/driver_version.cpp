#include "fit/driver.hpp"
#include "fixes/machine_steps.hpp"
#include "model/describe.hpp"
#include "rules/machine/requirements.hpp"

namespace cudoctor {

std::optional<Finding> check_driver_version(const Machine& machine,
                                            const Requirements& requirements,
                                            const std::string& title) {
    const auto shortfall = judge_driver(requirements, machine);
    if (!shortfall) {
        return std::nullopt;
    }
    const Driver& driver = machine.driver;
    Finding finding{
        .code = Code::DriverTooOld,
        .subject =
            driver.version.known() ? driver.version.text() : "CUDA " + driver.cuda_level.text(),
        .message =
            Message("driver.too-old").with("framework", title).with("cuda", requirements.cuda),
        .evidence = {found(Message("driver.installed").with("driver", describe_driver(driver)))}};
    if (shortfall->minimum.known()) {
        finding.evidence.push_back(
            needs(Message("driver.minimum").with("version", shortfall->minimum)));
    }
    if (shortfall->for_ptx) {
        finding.evidence.push_back(because(Message("driver.ptx-too-new")));
    }
    if (shortfall->obtainable) {
        finding.fix = driver_steps(machine, shortfall->minimum);
    } else {
        finding.evidence.push_back(because(Message("driver.none-newer")));
    }
    return finding;
}

} // namespace cudoctor
