#include "api/target.hpp"

#include <algorithm>
#include <map>

#include "base/endings.hpp"
#include "base/lists.hpp"
#include "base/unreadable.hpp"
#include "rules/rules.hpp"

namespace cudoctor::api {
namespace {

/// Expands a pattern such as "*.json", because Windows shells do not.
Strings expand(const Host& host, const std::string& pattern) {
    const std::string name = host.paths().name(pattern);
    const Strings found = has_text(name, "*")
                              ? host.entries(host.paths().parent(host.absolute(pattern)),
                                             before(name, "*"), after(name, "*"))
                              : Strings();
    return found.empty() ? Strings{pattern} : found;
}

bool is_saved(const Host& host, const std::string& target) {
    return names_report(target) && !host.is_folder(host.absolute(target));
}

Result<SavedReport> read_report(const Host& host, const std::string& path) {
    const auto text = host.read_text(host.absolute(path));
    if (!text) {
        return Message("target.not-a-program")
            .with("path", path)
            .with("reason", Message::of("file-error", text.error()));
    }
    return parse_report(*text, path);
}

Result<SavedReport> collect_report(const Host& host, const CollectOptions& options) {
    auto snapshot = collect(host, options);
    return snapshot ? Result<SavedReport>({std::move(*snapshot)}) : snapshot.error();
}

} // namespace

bool names_report(const std::string& target) { return has_ending(target, {".json"}); }

Result<void> require_answer(const Host& host, const CollectOptions& target) {
    const bool silent = !target.target.empty() &&
                        !host.unresponsive_folders({host.absolute(target.target)}).empty();
    return silent ? unreadable(target.target, FileError::NoAnswer) : Result<void>();
}

Result<void> require_live(const Host& host, const CollectOptions& target,
                          std::string_view command) {
    const auto answered = require_answer(host, target);
    return answered && is_saved(host, target.target)
               ? Message("report.needs-machine").with("what", command)
               : answered;
}

Result<SavedReport> open_target(const Session& session, const Target& target) {
    const Host& host = *session.host;
    const CollectOptions& options = target.collect;
    if (const auto usable =
            target.deep ? require_live(host, options, "--deep") : require_answer(host, options);
        !usable) {
        return usable.error();
    }
    auto opened = is_saved(host, options.target) ? read_report(host, options.target)
                                                 : collect_report(host, options);
    if (!opened) {
        return opened;
    }
    Snapshot& snapshot = opened->snapshot;
    snapshot.system.shell = options.shell.value_or(snapshot.system.shell);
    if (target.deep) {
        snapshot.deep = run_deep_steps(*host_as_collected(host, snapshot), snapshot, *target.deep);
    }
    return opened;
}

Result<Snapshot> look_at(const Session& session, const Target& target) {
    auto opened = open_target(session, target);
    return opened ? Result<Snapshot>(std::move(opened->snapshot)) : opened.error();
}

std::vector<CheckedEnvironment> worth_a_row(std::vector<CheckedEnvironment> environments) {
    const auto is_idle = [](const CheckedEnvironment& one) {
        return one.health() == Health::NoFramework && !has_error(diagnose_target(*one.snapshot));
    };
    if (std::ranges::all_of(environments, is_idle)) {
        environments.resize(std::min<std::size_t>(environments.size(), 1));
    } else {
        std::erase_if(environments, is_idle);
    }
    return environments;
}

std::vector<ReportedMachine> read_reports(const Host& host, const Strings& patterns,
                                          bool by_environment,
                                          const std::function<void(ReportedMachine&)>& judge) {
    Strings paths;
    std::map<std::string, int> namesakes;
    for (const auto& pattern : patterns) {
        for (auto& path : expand(host, pattern)) {
            ++namesakes[host.paths().name(path)];
            paths.push_back(std::move(path));
        }
    }
    std::vector<ReportedMachine> machines;
    const auto take = [&](ReportedMachine machine) {
        judge(machine);
        if (machine.snapshot) {
            *machine.snapshot = {{.system = {.os = machine.snapshot->system.os,
                                             .shell = machine.snapshot->system.shell},
                                  .driver = {.version = machine.snapshot->driver.version},
                                  .gpus = machine.snapshot->gpus}};
        }
        machines.push_back(std::move(machine));
    };
    for (const auto& path : paths) {
        const std::string file = host.paths().name(path);
        const std::string name = namesakes[file] == 1 ? file.substr(0, file.rfind('.')) : path;
        auto report = read_report(host, path);
        if (!report || !by_environment || report->environments.empty()) {
            take({name, path,
                  report ? Result<Snapshot>(std::move(report->snapshot)) : report.error()});
            continue;
        }
        for (auto& one : worth_a_row(std::move(report->environments))) {
            take({name + ":" + one.found.name, path, std::move(one.snapshot)});
        }
    }
    return machines;
}

} // namespace cudoctor::api
