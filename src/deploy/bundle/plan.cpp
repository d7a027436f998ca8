#include "deploy/bundle/plan.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "base/unreadable.hpp"
#include "collect/files/file_name.hpp"
#include "collect/files/folders.hpp"
#include "collect/imports/paddle_inference.hpp"
#include "collect/program/named_loads.hpp"
#include "deploy/bundle/program_needs.hpp"
#include "deploy/bundle/program_runtime.hpp"
#include "deploy/deployment.hpp"
#include "model/describe.hpp"
#include "rules/deployment/rules.hpp"
#include "rules/rules.hpp"
#include "tables/bundling.hpp"

namespace cudoctor {
namespace {

using Role = BundledFile::Role;

/// Where the generated program finds them; empty for any other program.
std::string find_settings(const Host& host, const std::string& program) {
    const Paths paths = host.paths();
    const std::string folder = paths.parent(program);
    const std::string own = paths.join(folder, settings_name);
    const auto note = host.read_text(paths.join(folder, "project-folder.txt"));
    if (!note) {
        const bool bundled = host.is_file(paths.join(folder, manifest_name)) &&
                             host.is_file(paths.join(folder, paddle_version_file));
        return bundled && host.is_file(own) ? own : "";
    }
    return host.is_file(own) ? own : paths.join(host.absolute(*note), settings_name);
}

class Planner {
public:
    Planner(const Host& host, const BundleRequest& request)
        : host_(&host), request_(&request), paths_(host.paths()), collector_(host, false) {}

    /// Its name stays the one to run. On Linux that is a script, which points the loader at the
    /// bundle before the site's own LD_LIBRARY_PATH can.
    void add_program(const std::string& path) {
        BundleManifest& manifest = plan_.manifest;
        manifest.start = paths_.name(path);
        manifest.program = host_->is_windows() ? manifest.start : manifest.start + ".bin";
        add_binary(manifest.program, Role::Program, path);
        if (!host_->is_windows()) {
            const std::string script(embedded_file("templates/bundle/launcher.sh"));
            add({manifest.start, Role::Program, script.size()}, {.text = script});
        }
    }

    void add_libraries(const Consumer& program) {
        const bool paddle = !paddle_libraries_of(program).empty();
        for (const auto& use : std::span(program.libraries).subspan(1)) {
            if (is_left_to_site(*host_, use)) {
                add_once(plan_.manifest.site_libraries, use.name);
                check_windows_namesake(use);
            } else if (use.chosen() != nullptr) {
                add_library(use, paddle);
            }
        }
        if (const std::string version = find_paddle_version(*host_, program); !version.empty()) {
            add_data(paddle_version_file, version);
        }
    }

    void add_settings(const ProjectSettings& settings, const BuildFacts& paddle) {
        append(plan_.findings, check_settings(settings, paddle, host_->facts().os));
        if (has_error(plan_.findings)) {
            return;
        }
        add({settings_name, Role::Settings, size_of(settings.path)}, {settings.path});
        const app::Settings& values = settings.values;
        const std::string folder = paths_.parent(settings.path);
        for (const auto& named : {values.graph, values.weights, values.calibration_data}) {
            const std::string path = paths_.absolute(named, folder);
            if (!named.empty() && (paths_.is_absolute(named) || !paths_.is_within(path, folder))) {
                plan_.findings.push_back({.code = Code::SettingsInvalid,
                                          .subject = named,
                                          .message = Message("bundle.outside").with("path", named),
                                          .evidence = {found(Message::verbatim(settings.path))},
                                          .fix = {{Message("bundle.fix-inside")}}});
            } else if (!named.empty() && host_->kind(path) != EntryKind::Missing) {
                add_tree(paths_.relative(path, folder), path);
            }
        }
    }

    void add_tree(const std::string& inner, const std::string& path) {
        if (!host_->is_folder(path)) {
            add_data(inner, path);
            return;
        }
        constexpr std::size_t longest = 1024; // It ends a loop of links.
        const auto names = host_->list(path);
        if (!names || inner.size() > longest || plan_.sources.size() > folder_entry_limit) {
            fail(names ? unreadable(path, Message("bundle.endless"))
                       : unreadable(path, names.error()));
        }
        for (const auto& entry : error_ ? Strings() : host_->entries(path)) {
            add_tree(inner + "/" + paths_.name(entry), entry);
        }
    }

    Result<BundlePlan> finish(const Snapshot& snapshot) {
        const Consumer& program = snapshot.consumers.front();
        Requirements& needs = plan_.manifest.needs =
            needs_of_program(collector_, program, request_->cuda);
        append(plan_.findings, check_closure(snapshot, request_->forced));
        const ImageHeader* const header = collector_.header(request_->program);
        append(plan_.findings,
               check_program_runtime(program, header != nullptr ? header->interpreter : "",
                                     plan_.manifest));
        if (needs.uses_gpu && !needs.cuda.known()) {
            plan_.findings.push_back({.code = Code::BuildUnconfirmed,
                                      .severity = Severity::Note,
                                      .subject = program.title,
                                      .message = Message("bundle.cuda-unknown"),
                                      .fix = {{Message("bundle.fix-cuda")}}});
        }
        sort_by_depth(plan_.findings);
        plan_.manifest.made_by = request_->made_by;
        std::ranges::sort(plan_.manifest.site_libraries);
        if (error_) {
            return std::move(*error_);
        }
        return std::move(plan_);
    }

private:
    void fail(Message reason) {
        if (!error_) {
            error_ = std::move(reason);
        }
    }

    /// Windows has an old onnxruntime.dll of its own, which wins over any on PATH and fails a
    /// program that was built with a release of ONNX Runtime.
    void check_windows_namesake(const LibraryUse& use) {
        if (has_namesake_in_windows(use.name) && !use.by_name && use.chosen() != nullptr) {
            plan_.findings.push_back(
                {.code = Code::LibraryMissing,
                 .subject = use.name,
                 .message = Message("bundle.windows-namesake").with("name", use.name),
                 .evidence = {describe_copy(*use.chosen(), paths_)},
                 .fix = {{Message("bundle.fix-from")}}});
        }
    }

    std::uint64_t size_of(const std::string& path) {
        const auto file = host_->open(path);
        if (!file) {
            fail(unreadable(path, file.error()));
        }
        return file ? (*file)->size() : 0;
    }

    void add(BundledFile file, BundleSource source) {
        if (host_->is_windows()) {
            file.path = replace_all(file.path, "\\", "/");
        }
        const std::string real =
            source.path.empty() ? "" : paths_.key(host_->real_path(source.path));
        const auto [earlier, is_new] = taken_.emplace(paths_.key(file.path), real);
        if (!is_valid_utf8(file.path)) {
            fail(Message("bundle.odd-name").with("path", source.path));
        } else if (paths_.same(file.path, manifest_name) || (!is_new && earlier->second != real)) {
            fail(Message("bundle.same-name").with("name", file.path).with("path", source.path));
        } else if (is_new) {
            if (file.link.empty()) {
                plan_.sources[file.path] = std::move(source);
            }
            plan_.manifest.files.push_back(std::move(file));
        }
    }

    void add_data(const std::string& inner, const std::string& path) {
        add({inner, Role::Data, size_of(path)}, {path});
    }

    void add_binary(const std::string& name, Role role, const std::string& path) {
        const ImageHeader* const header = collector_.header(path);
        const bool leads_out =
            header != nullptr && header->rpath && !header->runpath && *header->rpath != "$ORIGIN";
        add({name, role, size_of(path)}, {path, leads_out ? header->rpath_tag_at : 0});
    }

    /// A file goes in once, under its soname, and has a link for each other name that is asked for.
    void add_library(const LibraryUse& use, bool paddle) {
        const std::string& path = use.chosen()->file.path;
        const ImageHeader* const header = collector_.header(path);
        if (header != nullptr && header->wine_builtin) {
            add_once(plan_.manifest.site_libraries, use.name);
            plan_.findings.push_back({.code = Code::VcRuntimeMissing,
                                      .severity = Severity::Warning,
                                      .subject = use.name,
                                      .message = Message("bundle.wines-own").with("name", use.name),
                                      .evidence = {found(Message::verbatim(path))},
                                      .fix = {{Message("bundle.fix-from")}}});
            return;
        }
        const bool has_soname =
            header != nullptr && !header->soname.empty() && !has_text(header->soname, "/");
        const std::string name = has_soname ? header->soname : use.name;
        add_binary(name, Role::Library, path);
        Strings aliases{use.name};
        if (paddle && use.by_name && !host_->is_windows() && component_of(name) != nullptr &&
            !LibraryName::parse(name).stem.starts_with("cudnn_")) {
            aliases.push_back(std::string(before(name, ".so")) + ".so");
        }
        for (const auto& alias : aliases) {
            add({.path = alias, .role = Role::Library, .size = size_of(path), .link = name},
                {path});
        }
    }

    const Host* host_;
    const BundleRequest* request_;
    Paths paths_;
    Collector collector_;
    BundlePlan plan_;
    std::map<std::string, std::string> taken_; ///< The real source of each path in the bundle.
    std::optional<Message> error_;
};

Result<void> check_paths(const Host& host, const BundleRequest& request) {
    Strings named = request.additions;
    append(named, request.library_folders);
    named.push_back(request.program);
    for (const auto& path : named) {
        if (host.kind(path) == EntryKind::Missing) {
            return Message("target.missing").with("path", path);
        }
        if (host.paths().is_within(host.real_path(path), host.real_path(request.folder)) ||
            (contains(request.additions, path) && host.paths().is_within(request.folder, path))) {
            return Message("bundle.overlap").with("path", path).with("folder", request.folder);
        }
    }
    Collector collector(host, false);
    const auto& header = collector.images().header(request.program);
    if (!header || !header->is_program) {
        return Message("bundle.not-a-program")
            .with("path", request.program)
            .with("reason", header ? Message("bundle.is-library")
                                   : Message::of("file-error", header.error()));
    }
    if (is_frozen_python(host, request.program)) {
        return Message("bundle.frozen-python").with("path", request.program);
    }
    return {};
}

} // namespace

Result<BundlePlan> plan_bundle(const Host& host, const BundleRequest& request) {
    if (const auto done = check_paths(host, request); !done) {
        return done.error();
    }
    std::optional<ProjectSettings> settings;
    if (const std::string path = find_settings(host, request.program); !path.empty()) {
        auto read = read_settings(host, path);
        if (!read) {
            return read.error();
        }
        settings = std::move(*read);
    }
    CollectOptions options{
        .target = request.program,
        .libraries_only = true,
        .run_time = {.tensorrt = settings && settings->values.tensorrt, .by_names_in_files = true},
        .first_folders = request.library_folders};
    Planner planner(host, request);
    planner.add_program(request.program);
    for (const auto& path : request.additions) {
        if (host.is_file(path) && names_library(path)) {
            options.run_time.libraries.push_back(path);
        } else {
            planner.add_tree(host.paths().name(path), path);
        }
    }
    const auto snapshot = collect(host, options);
    if (!snapshot || snapshot->python) {
        return snapshot ? Message("bundle.python") : snapshot.error();
    }
    const Consumer& program = snapshot->consumers.front();
    planner.add_libraries(program);
    if (settings) {
        const std::string version = host.read_text(find_paddle_version(host, program)).value_or("");
        planner.add_settings(*settings, parse_paddle_version(version).value_or(BuildFacts()));
    }
    return planner.finish(*snapshot);
}

} // namespace cudoctor
