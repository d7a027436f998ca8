#include "apply/packages/staging.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "apply/packages/installer.hpp"
#include "apply/variables/variables.hpp"
#include "base/data.hpp"
#include "base/lists.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "collect/locate/folders.hpp"
#include "collect/python/packages.hpp"
#include "model/describe.hpp"

namespace cudoctor {
namespace {

constexpr std::string_view stand_in_mark = "cudoctor-copy\n";

/// pip also says "No matching distribution" when it cannot reach the index.
bool blames_the_releases(std::string_view output) {
    const auto says = [&](std::string_view part) { return has_text(output, part); };
    const Strings unreachable{"Retrying (", "Could not fetch", "Failed to fetch", "HTTP error",
                              "No space left"};
    const Strings unfit{
        "No matching distribution", "ResolutionImpossible",         "No solution found",
        "Failed to build",          "subprocess-exited-with-error", "different Python"};
    return std::ranges::none_of(unreachable, says) && std::ranges::any_of(unfit, says);
}

Finding describe_failure(const Strings& arguments, const CommandResult& result) {
    Finding finding{
        .code = Code::DownloadFailed,
        .subject = arguments.front().starts_with('-') ? "pip" : arguments.front(),
        .message = Message("repair.pip-failed").with("arguments", join(arguments, " ")),
        .evidence = {found(
            Message("repair.pip-status").with("status", describe_status(result.status)))},
        .fix = {{contains(arguments, "--no-index") ? Message("repair.add-wheels")
                                                   : Message("repair.retry-pip")}}};
    append(finding.evidence, quote_ending(result));
    return finding;
}

/// uv 0.8 splits the path after --constraint at each space, so such a path goes as a URL.
std::string file_url(const std::string& path) {
    const std::string plain = path.starts_with('/') ? path : replace_all(path, "\\", "/");
    std::string url = plain.starts_with("//") ? "file:" : "file://";
    url += plain.starts_with('/') ? "" : "/";
    for (const char c : plain) {
        url += is_alphanumeric(c) || has_text("/:.-_", {&c, 1})
                   ? std::string(1, c)
                   : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return url;
}

} // namespace

std::string find_uv_program(const Host& host) {
    const std::string name = host.is_windows() ? "uv.exe" : "uv";
    std::string on_path = host.find_on_path(name);
    const std::string usual = in_home(host, ".local/bin/" + name);
    return on_path.empty() && is_live_file(host, usual) ? usual : on_path;
}

std::string find_uv(const Host& host, const Python& python) {
    return python.kind == PythonKind::Uv && python.package("pip") == nullptr ? find_uv_program(host)
                                                                             : "";
}

StagingPrefix::StagingPrefix(Transaction& transaction, const Python& python, const Strings& hidden)
    : context_(&transaction.context()), python_(&python), prefix_(transaction.scratch_folder()) {
    const Paths paths = context_->paths();
    site_ = paths.join(prefix_, paths.is_within(python.site, python.prefix)
                                    ? paths.relative(python.site, python.prefix)
                                    : "Lib/site-packages");
    make_folders(*context_, site_);
    std::set<std::string> done(hidden.begin(), hidden.end());
    for (const auto& package : python.packages) {
        if (!package.version.empty() && done.insert(package.name).second) {
            stand_in_for(package);
        }
    }
    runner_ = paths.join(transaction.scratch_folder(), "staged_pip.py");
    write_new(*context_, runner_, embedded_file("scripts/repair/staged_pip.py"));
}

void StagingPrefix::stand_in_for(const Package& package) const {
    const Paths paths = context_->paths();
    const std::string name =
        replace_all(package.name, "-", "_") + "-" + package.version + ".dist-info";
    const std::string folder = paths.join(site_, name);
    make_folders(*context_, folder);
    const std::string metadata = context_->host->read_text(paths.join(package.metadata, "METADATA"))
                                     .value_or("Metadata-Version: 2.1\nName: " + package.name +
                                               "\nVersion: " + package.version + "\n");
    std::string record = name + "/RECORD,,\n";
    for (const auto& [file, content] :
         NamedValues{{"METADATA", metadata},
                     {"INSTALLER", std::string(stand_in_mark)},
                     {"WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"}}) {
        write_new(*context_, paths.join(folder, file), content);
        record += join({name, file}, "/") + ",,\n";
    }
    write_new(*context_, paths.join(folder, "RECORD"), record);
}

NamedValues StagingPrefix::environment() const {
    const Host& host = *context_->host;
    VariableChanges changes{
        // "user = true" in pip's settings would install the packages elsewhere. TensorRT's setup.py
        // declares its dependencies only if it is told not to install them with its own pip call.
        .set = {{"PIP_USER", "0"},
                {"PYTHONDONTWRITEBYTECODE", "1"},
                {"NVIDIA_TENSORRT_DISABLE_INTERNAL_PIP", "1"}},
        // An installer started by a package's build would take its target from these variables.
        .unset = {"VIRTUAL_ENV", "CONDA_PREFIX", "UV_PYTHON", "UV_SYSTEM_PYTHON"}};
    if (const Strings folders = folders_to_activate(host, *python_); !folders.empty()) {
        changes.lists.push_back({"PATH", folders}); // conda's Python 3.7 needs these for ssl.
    }
    if (!find_uv(*context_->host, *python_)
             .empty()) { // With pip, staged_pip.py sets these variables for the builds.
        append(changes.set, {{"PIP_PREFIX", prefix_}, {"PIP_IGNORE_INSTALLED", "1"}});
    }
    append(changes.set, installer_variables(*context_, *python_));
    return changed_environment(host, changes);
}

Strings StagingPrefix::installer(bool with_prefix) const {
    const std::string uv = find_uv(*context_->host, *python_);
    Strings command = !uv.empty() ? Strings{uv, "pip", "install", "--python", python_->executable}
                                  : Strings{python_->executable,
                                            runner_,
                                            site_,
                                            prefix_,
                                            "install",
                                            "--disable-pip-version-check",
                                            "--no-warn-script-location"};
    append(command, with_prefix ? Strings{"--prefix", prefix_} : Strings());
    return command;
}

/// A package's build runs arbitrary code, which can write outside the staging prefix.
void StagingPrefix::require_unchanged(const Strings& entries_before) const {
    Strings changed;
    std::ranges::set_symmetric_difference(entries_before, context_->host->entries(python_->site),
                                          std::back_inserter(changed));
    std::erase(changed, context_->paths().join(python_->site, "__pycache__"));
    if (!changed.empty()) {
        throw Failure(Message("repair.changed-behind").with("paths", changed));
    }
}

void StagingPrefix::install(const Strings& arguments, const Strings& constraints) const {
    Command command{installer(!contains(arguments, "--target")), {}, environment()};
    append(command.arguments, arguments);
    if (!constraints.empty()) {
        const std::string file = context_->paths().join(prefix_, "constraints.txt");
        remove_if_present(*context_, file);
        write_new(*context_, file, join(constraints, "\n"));
        append(command.arguments, {"--constraint", has_text(file, " ") ? file_url(file) : file});
    }
    const Strings before = context_->host->entries(python_->site);
    const CommandResult result = run_installer(*context_, command);
    require_unchanged(before);
    if (result.ending == CommandResult::Ending::NotStarted) {
        throw Failure(Message("log.not-started").with("path", command.arguments.front()));
    }
    if (result.status != 0) {
        if (blames_the_releases(result.output)) {
            Finding finding = describe_failure(arguments, result);
            finding.fix =
                constraints.empty() ? finding.fix : Fix{{Message("fix.separate-environment")}};
            throw UnfitReleases({std::move(finding)});
        }
        throw Refusal({describe_failure(arguments, result)});
    }
}

/// Each system has its own layout under a prefix, and some have two site folders.
void StagingPrefix::find_packages(const std::string& folder, std::vector<Package>& packages) const {
    const Host& host = *context_->host;
    if (folder.ends_with("site-packages") || folder.ends_with("dist-packages")) {
        Collector collector(host, false);
        for (auto& package : read_packages(collector, {folder})) {
            if (collector.text(host.paths().join(package.metadata, "INSTALLER")) != stand_in_mark) {
                packages.push_back(std::move(package));
            }
        }
        return;
    }
    for (const auto& entry : host.entries(folder)) {
        if (context_->editor->look(entry).kind == DiskEntry::Kind::Folder) {
            find_packages(entry, packages);
        }
    }
}

std::vector<Package> StagingPrefix::packages() const {
    std::vector<Package> packages;
    find_packages(prefix_, packages);
    for (const auto& package : packages) {
        if (std::ranges::count(packages, package.name, &Package::name) > 1) {
            throw Failure(Message("repair.two-releases").with("package", package.name));
        }
    }
    return packages;
}

} // namespace cudoctor
