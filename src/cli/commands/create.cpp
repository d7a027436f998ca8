// `new` and `bundle`. Each fills one folder and changes nothing else, so neither asks or journals.
#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "collect/machine/system.hpp"
#include "deploy/bundle/bundle.hpp"
#include "deploy/project/new.hpp"
#include "os/console.hpp"
#include "os/editor.hpp"
#include "render/deployment.hpp"
#include "render/shell/command_line.hpp"

namespace cudoctor {
namespace {

using Commands = std::vector<Strings>;

ExitStatus create(const Host& host, const Options& options, const TextStyle& style,
                  const std::string& folder, const Commands& next,
                  const std::function<void(const RepairContext&, Creation&)>& work) {
    System system = collect_system(host);
    system.shell = options.shell.value_or(system.shell);
    const auto editor = make_native_editor();
    ProgressBar bar;
    Creation creation{.folder = host.absolute(folder)};
    try {
        work({.host = &host, .editor = editor.get(), .progress = bar.callback()}, creation);
        creation.written = !options.repair.dry_run;
    } catch (const Refusal& refusal) {
        creation.findings = refusal.findings;
    } catch (const Failure& failure) {
        bar.erase();
        return refuse(failure.reason, options);
    }
    bar.erase();
    for (const auto& command : next) {
        creation.next_steps.push_back(shell_line(RunProgram{command}, system.shell, system.os));
    }
    write_text(Stream::Output, options.json
                                   ? render_creation_json(creation, system, options.language)
                                   : render_creation_text(creation, system, style));
    return status_of(creation.findings);
}

Strings absolute_paths(const Host& host, Strings paths) {
    for (auto& path : paths) {
        path = host.absolute(path);
    }
    return paths;
}

/// `build/infer` names the program on both systems, also where Visual Studio has built it.
std::string program_named(const Host& host, const std::string& typed) {
    const Paths paths = host.paths();
    std::string path = host.absolute(typed);
    if (host.is_windows() && host.kind(path) == EntryKind::Missing) {
        const std::string file = paths.name(path) + ".exe";
        for (const auto& place : {file, "Release\\" + file}) {
            if (std::string program = paths.join(paths.parent(path), place);
                host.is_file(program)) {
                return program;
            }
        }
    }
    return path;
}

} // namespace

ExitStatus run_new(const Host& host, const Options& options, const TextStyle& style) {
    const ProjectRequest request{options.topic.value_or(""), options.deploy.sdk,
                                 options.deploy.model, options.language, options.repair.dry_run};
    if (request.folder.empty() || request.sdk.empty() || request.model.empty()) {
        return refuse(Message("new.usage"), options);
    }
    const std::string folder = host.absolute(request.folder);
    const std::string build = host.paths().join(folder, "build");
    const Commands next{{"cudoctor", "check", folder},
                        {"cmake", "-S", folder, "-B", build},
                        {"cmake", "--build", build, "--config", "Release"}};
    return create(
        host, options, style, folder, next, [&](const RepairContext& context, Creation& creation) {
            NewProject project = create_project(context, request);
            creation.rows =
                summarise_project(project.sdk.build, project.sdk.path, project.model.model.value());
            creation.files = std::move(project.files);
            creation.findings = std::move(project.findings);
        });
}

ExitStatus run_bundle(const Host& host, const Options& options, const TextStyle& style) {
    if (options.collect.target.empty() || options.output.empty()) {
        return refuse(Message("bundle.usage"), options);
    }
    const BundleRequest request{.program = program_named(host, options.collect.target),
                                .folder = host.absolute(options.output),
                                .library_folders = absolute_paths(host, options.deploy.folders),
                                .additions = absolute_paths(host, options.deploy.additions),
                                .cuda = options.repair.cuda,
                                .forced = options.repair.force,
                                .dry_run = options.repair.dry_run,
                                .made_by = std::string(name_and_version())};
    const Commands next{{"cudoctor", "check", request.folder}};
    return create(host, options, style, request.folder, next,
                  [&](const RepairContext& context, Creation& creation) {
                      BundlePlan plan = create_bundle(context, request);
                      creation.rows =
                          summarise_bundle(plan.manifest, style.verbose || request.dry_run);
                      creation.manifest = std::move(plan.manifest);
                      creation.findings = std::move(plan.findings);
                  });
}

} // namespace cudoctor
