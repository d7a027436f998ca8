#include "deploy/deployment.hpp"

#include "base/lists.hpp"
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/target.hpp"
#include "collect/deep/deep.hpp"
#include "os/console.hpp"
#include "render/deployment.hpp"
#include "rules/deployment/rules.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

ExitStatus check_here(const Host& host, const Deployment& deployment, const Options& options,
                      const TextStyle& style) {
    Snapshot snapshot = collect_delivery(host, deployment, options.collect);
    snapshot.system.shell = options.shell.value_or(snapshot.system.shell);
    Findings findings = check_deployment(deployment);
    if (!snapshot.frameworks.empty()) {
        append(findings, check_deployment_loads(deployment, snapshot));
    }
    if (options.deep) {
        snapshot.deep =
            run_deep_steps(*host_of_deployment(host, deployment), snapshot, options.deep_options);
    }
    const SiteVerdict verdict = judge_here(deployment, snapshot, std::move(findings));
    write_text(Stream::Output,
               options.json
                   ? render_deployment_json(deployment, snapshot, verdict, options.language)
                   : render_deployment_text(deployment, snapshot, verdict, style));
    return status_of(verdict.findings);
}

ExitStatus check_on_sites(const Host& host, const Deployment& deployment, const Options& options,
                          const TextStyle& style) {
    Findings own = check_deployment(deployment);
    sort_by_depth(own);
    std::vector<ReportedMachine> machines = read_reports(host, options.sites, options.language);
    std::vector<RunsOn> results;
    for (auto& machine : machines) {
        SiteVerdict verdict =
            machine.snapshot ? judge_site(deployment, *machine.snapshot, own) : SiteVerdict();
        machine.findings = std::move(verdict.findings);
        results.push_back(verdict.runs_on);
    }
    write_text(Stream::Output,
               options.json ? render_sites_json(deployment, machines, results, options.language)
                            : render_sites_text(deployment, own, machines, results, style));
    return status_of(machines);
}

} // namespace

std::optional<ExitStatus> run_check_deployment(const Host& host, const Options& options,
                                               const TextStyle& style) {
    const std::string& target = options.collect.target;
    const std::string folder = target.empty() ? "" : find_deployment(host, host.absolute(target));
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
    const auto deployment = read_deployment(host, folder, bar.callback());
    bar.erase();
    if (!deployment) {
        return refuse(deployment.error(), options);
    }
    return options.sites.empty() ? check_here(host, *deployment, options, style)
                                 : check_on_sites(host, *deployment, options, style);
}

} // namespace cudoctor
