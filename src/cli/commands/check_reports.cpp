#include "render/text/fleet.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/target.hpp"
#include "os/console.hpp"
#include "render/json/json.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

ExitStatus status_of(const std::vector<ReportedMachine>& machines) {
    ExitStatus status = ExitStatus::Healthy;
    for (const auto& machine : machines) {
        status =
            std::max(status, machine.snapshot ? status_of(machine.findings) : ExitStatus::BadInput);
    }
    return status;
}

ExitStatus run_fleet(const Host& host, const Options& options) {
    if (options.deep) {
        return refuse(Message("report.needs-machine").with("what", "--deep"), options);
    }
    std::vector<ReportedMachine> machines = read_reports(host, options.reports, options.language);
    for (auto& machine : machines) {
        machine.findings = machine.snapshot ? diagnose_target(*machine.snapshot) : Findings();
    }
    write_text(Stream::Output, options.json ? render_fleet_json(machines, options.language)
                                            : render_fleet(machines, options.language));
    return status_of(machines);
}

} // namespace cudoctor
