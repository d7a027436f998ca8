#include "cli/target.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "model/describe.hpp"
#include "os/console.hpp"

namespace cudoctor {
namespace {

Result<Snapshot, Message> collect_here(const Host& host, Options options) {
    auto snapshot = collect(host, options.collect);
    if (snapshot && options.deep) {
        if (!options.json) { // A step may take minutes.
            options.deep_options.announce = [&](const DeepStep& step) {
                write_text(Stream::Error,
                           printable(describe_step(step).in(options.language)) + " ...\n");
            };
        }
        snapshot->deep =
            run_deep_steps(*host_as_collected(host, *snapshot), *snapshot, options.deep_options);
    }
    return snapshot;
}

/// Windows' shells leave "*.json" to the program.
Strings expand(const Host& host, const std::string& pattern) {
    const std::string name = host.paths().name(pattern);
    const Strings found = has_text(name, "*")
                              ? host.entries(host.paths().parent(host.absolute(pattern)),
                                             before(name, "*"), after(name, "*"))
                              : Strings();
    return found.empty() ? Strings{pattern} : found;
}

} // namespace

Result<Snapshot, Message> read_report(const Host& host, const std::string& path) {
    const auto text = host.read_text(host.absolute(path));
    if (!text) {
        return Message("target.not-a-program")
            .with("path", path)
            .with("reason", Message::of("file-error", text.error()));
    }
    return parse_report(*text, path);
}

std::vector<ReportedMachine> read_reports(const Host& host, const Strings& patterns,
                                          Language language) {
    Strings paths;
    for (const auto& pattern : patterns) {
        append(paths, expand(host, pattern));
    }
    std::vector<ReportedMachine> machines;
    for (const auto& path : paths) {
        const std::string file = host.paths().name(path);
        const bool unique = std::ranges::count(paths, file, [&](const std::string& other) {
                                return host.paths().name(other);
                            }) == 1;
        machines.push_back(
            {unique ? file.substr(0, file.rfind('.')) : path, path, read_report(host, path)});
        // One bad file must not hide the other machines.
        if (const auto& snapshot = machines.back().snapshot; !snapshot) {
            write_text(Stream::Error,
                       "cudoctor: " + printable(snapshot.error().in(language)) + "\n");
        }
    }
    return machines;
}

Result<Snapshot, Message> look_at_target(const Host& host, Options options) {
    const std::string target = options.collect.target;
    const std::optional<Shell> shell = options.shell;
    const bool saved = names_report(target) && !host.is_folder(host.absolute(target));
    if (saved && (options.deep || options.command == CommandName::Which)) {
        return Message("report.needs-machine").with("what", options.deep ? "--deep" : "which");
    }
    auto snapshot = saved ? read_report(host, target) : collect_here(host, std::move(options));
    if (snapshot) {
        snapshot->system.shell = shell.value_or(snapshot->system.shell);
    }
    return snapshot;
}

} // namespace cudoctor
