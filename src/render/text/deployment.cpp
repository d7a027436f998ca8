#include <algorithm>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "model/describe.hpp"
#include "model/environments.hpp"
#include "model/inspection.hpp"
#include "render/deployment.hpp"
#include "render/shell/command_line.hpp"
#include "render/text/fleet.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

using Rows = std::vector<SummaryRow>;

SummaryRow describe_needs(const Requirements& needs) {
    std::vector<Message> system{describe_field("os", std::string(name_of(needs.os.value()))),
                                Message::of("architecture", needs.architecture)};
    if (needs.glibc.known()) {
        system.push_back(describe_field("glibc", needs.glibc.text()));
    }
    if (needs.avx) {
        system.push_back(Message::verbatim("AVX"));
    }
    SummaryRow row{Message("bundle.row-needs"), {Message::list(system)}};
    if (needs.cuda.known()) {
        const Version driver = minimum_driver_for(needs.cuda, needs.os.value());
        row.lines.push_back(
            driver.known()
                ? Message("bundle.driver").with("version", driver).with("cuda", needs.cuda)
                : Message("bundle.driver-for").with("cuda", needs.cuda));
    }
    if (needs.uses_gpu) {
        row.lines.push_back(describe_ranges(needs.ranges.value()));
    }
    return row;
}

Rows summarise_deployment(const Deployment& deployment, bool verbose) {
    Rows rows;
    if (deployment.manifest) {
        rows = summarise_bundle(*deployment.manifest, verbose);
    } else if (deployment.needs) {
        rows = summarise_project(deployment.paddle, deployment.sdk_path,
                                 deployment.settings.value_or(ProjectSettings()).model);
        rows.push_back(describe_needs(*deployment.needs));
    }
    if (const app::Settings* const values = deployment.values()) {
        std::string line = values->device == "gpu"
                               ? "GPU " + std::to_string(values->gpu) + ", " + values->precision
                               : "CPU";
        line += values->device == "gpu" && values->tensorrt ? ", TensorRT" : "";
        rows.push_back({Message("settings.row"), {Message::verbatim(line)}});
    }
    return rows;
}

} // namespace

Rows summarise_bundle(const BundleManifest& manifest, bool verbose) {
    std::uint64_t size = 0;
    SummaryRow files{Message("bundle.row-files")};
    for (const auto& file : manifest.files) {
        size += file.link.empty() ? file.size : 0;
        files.lines.push_back(Message::verbatim(
            file.path + (file.link.empty() ? "  " + size_text(file.size) : " -> " + file.link)));
    }
    Rows rows{{Message("bundle.row-program"),
               {Message("bundle.contents")
                    .with("program", manifest.start)
                    .with("count", std::ssize(manifest.files))
                    .with("size", size_text(size))}},
              describe_needs(manifest.needs)};
    if (verbose) {
        rows.push_back(std::move(files));
        rows.push_back(
            {Message("bundle.row-site"), {Message::verbatim(join(manifest.site_libraries, ", "))}});
    }
    return rows;
}

Rows summarise_project(const BuildFacts& sdk, const std::string& sdk_path,
                       const InspectedModel& model) {
    std::vector<Message> build{Message::verbatim(release_title(sdk))};
    for (const auto& [key, version] : {std::pair("cuda", &sdk.cuda), std::pair("cudnn", &sdk.cudnn),
                                       std::pair("tensorrt", &sdk.tensorrt)}) {
        if (version->known()) {
            build.push_back(describe_field(key, version->text()));
        }
    }
    if (!sdk.crt.empty()) {
        build.push_back(Message::verbatim("/" + sdk.crt));
    }
    Rows rows{
        {Message::verbatim("SDK"),
         {Message("summary.located").with("what", Message::list(build)).with("folder", sdk_path)}}};
    if (model.has_graph()) {
        rows.push_back({Message("new.row-model"), {Message::verbatim(model.graph_file.path)}});
        for (const auto& input : model.graph.inputs) {
            rows.back().lines.push_back(Message::verbatim(describe_tensor(input)));
        }
    }
    return rows;
}

std::string render_deployment_text(const Deployment& deployment, const Snapshot& snapshot,
                                   const SiteVerdict& verdict, const TextStyle& style) {
    Rows rows = summarise(snapshot, false);
    std::erase_if(rows, [](const SummaryRow& row) { return row.layer > Layer::Driver; });
    append(rows, summarise_deployment(deployment, style.verbose));
    std::string text = render_page(
        rows, snapshot.system, verdict.findings,
        Message("bundle.here").with("outlook", Message::of("outlook", verdict.runs_on)), style);
    const bool lacks_library = std::ranges::any_of(verdict.findings, [](const Finding& finding) {
        return finding.code == Code::LibraryMissing && can_be_fixed(finding);
    });
    if (lacks_library && !deployment.manifest && !snapshot.is_what_if) {
        text += render_line(Message("settings.get-libraries"), style) +
                render_command({"cudoctor", "fix", deployment.folder}, snapshot.system, style);
    }
    return text;
}

std::string render_sites_text(const Deployment& deployment, const Findings& own,
                              const std::vector<ReportedMachine>& machines,
                              const std::vector<RunsOn>& results, const TextStyle& style) {
    std::vector<Strings> table{machine_headings(style.language)};
    table.front().push_back(Message("bundle.column-outlook").in(style.language));
    std::string details;
    for (std::size_t i = 0; i < machines.size(); ++i) {
        const ReportedMachine& machine = machines[i];
        Strings& row = table.emplace_back(machine_cells(machine, style.language));
        if (!machine.snapshot) {
            continue;
        }
        Findings findings = machine.findings;
        std::erase_if(findings, [&](const Finding& finding) {
            return std::ranges::count(own, finding.message, &Finding::message) > 0;
        });
        Strings codes;
        for (const auto& finding : machine.findings) {
            add_once(codes, std::string(name_of(finding.code)));
        }
        append(row, {Message::of("outlook", results[i]).in(style.language), join(codes, " ")});
        if (!findings.empty()) {
            details += "\n== " + printable(machine.name) +
                       render_findings(machine.snapshot->system, findings, style);
        }
    }
    const Message count =
        Message("bundle.site-count")
            .with("count", std::ssize(machines) - std::ranges::count(results, RunsOn::Fails))
            .with("total", std::ssize(machines));
    return render_page(summarise_deployment(deployment, style.verbose), {}, own, count, style) +
           "\n" + align(table) + details;
}

std::string render_creation_text(const Creation& creation, const System& system,
                                 const TextStyle& style) {
    std::string text =
        render_page(creation.rows, system, creation.findings,
                    creation.written ? Message("new.written").with("path", creation.folder)
                                     : Message("new.not-written"),
                    style);
    Strings next_steps;
    for (const auto& command : creation.next_commands) {
        next_steps.push_back(shell_line(Manual{command}, system.shell, system.os));
    }
    for (const auto& line : creation.written ? next_steps : creation.files) {
        text += "  " + printable(line) + "\n";
    }
    return text;
}

} // namespace cudoctor
