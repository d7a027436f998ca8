#include "deploy/delivery.hpp"

#include "base/lists.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/target.hpp"
#include "deep/deep.hpp"
#include "host/console.hpp"
#include "render/delivery.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

ExitStatus check_here(const Host& host, const Delivery& delivery, const Options& options,
                      const TextStyle& style) {
    Snapshot snapshot = survey_delivery(host, delivery, options.survey);
    snapshot.system.shell = options.shell.value_or(snapshot.system.shell);
    Findings findings = check_delivery(delivery);
    if (!snapshot.frameworks.empty()) {
        append(findings, check_delivery_loads(delivery, snapshot));
    }
    if (options.deep) {
        snapshot.deep =
            run_deep_steps(*host_of_delivery(host, delivery), snapshot, options.deep_options);
    }
    const SiteVerdict verdict = judge_here(delivery, snapshot, std::move(findings));
    write_text(Stream::Output,
               options.json ? render_delivery_json(delivery, snapshot, verdict, options.language)
                            : render_delivery_text(delivery, snapshot, verdict, style));
    return status_of(verdict.findings);
}

ExitStatus check_on_sites(const Host& host, const Delivery& delivery, const Options& options,
                          const TextStyle& style) {
    Findings own = check_delivery(delivery);
    sort_by_depth(own);
    std::vector<ReportedMachine> machines = read_reports(host, options.sites, options.language);
    std::vector<Outlook> outlooks;
    for (auto& machine : machines) {
        SiteVerdict verdict =
            machine.snapshot ? judge_site(delivery, *machine.snapshot, own) : SiteVerdict();
        machine.findings = std::move(verdict.findings);
        outlooks.push_back(verdict.outlook);
    }
    write_text(Stream::Output,
               options.json ? render_sites_json(delivery, machines, outlooks, options.language)
                            : render_sites_text(delivery, own, machines, outlooks, style));
    return status_of(machines);
}

} // namespace

std::optional<ExitStatus> run_check_delivery(const Host& host, const Options& options,
                                             const TextStyle& style) {
    const std::string& target = options.survey.target;
    const std::string folder = target.empty() ? "" : find_delivery(host, host.absolute(target));
    if (folder.empty() && !target.empty() && !options.sites.empty() &&
        host.kind(host.absolute(target)) == EntryKind::Missing) {
        return refuse(Message("target.missing").with("path", host.absolute(target)), options);
    }
    if (folder.empty()) {
        return options.sites.empty() ? std::nullopt
                                     : std::optional(refuse(Message("bundle.on-usage"), options));
    }
    if (options.deep && !options.sites.empty()) {
        return refuse(Message("report.needs-machine").with("what", "--deep"), options);
    }
    ProgressBar bar;
    const auto delivery = read_delivery(host, folder, bar.callback());
    bar.erase();
    if (!delivery) {
        return refuse(delivery.error(), options);
    }
    return options.sites.empty() ? check_here(host, *delivery, options, style)
                                 : check_on_sites(host, *delivery, options, style);
}

} // namespace cudoctor
