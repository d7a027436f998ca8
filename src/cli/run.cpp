#include <array>

#include "base/data.hpp"
#include "base/encoding.hpp"
#include "base/unreadable.hpp"
#include "cli/commands.hpp"
#include "cli/target.hpp"
#include "collect/deep/probes.hpp"
#include "collect/machine/driver_probe.hpp"
#include "os/console.hpp"
#include "render/json/json.hpp"
#include "rules/rules.hpp"
#include "tables/builds.hpp"

namespace cudoctor {
namespace {

ExitStatus run_command(const Host& host, Options options) {
    options.collect.shell = options.shell;
    options.collect.activates =
        options.user_command.empty(); // A command runs in our own variables.
    std::string& library = options.collect.library;
    if (host.is_windows() && !library.empty() && !has_text(library, ".")) {
        library += ".dll"; // As LoadLibrary does.
    }
    if (const std::string& target = options.collect.target;
        !target.empty() && !host.unresponsive_folders({host.absolute(target)}).empty()) {
        return refuse(unreadable(target, FileError::NoAnswer), options);
    }
    const bool colour = !options.json && host.variable_text("NO_COLOR").empty() && enable_colour();
    const TextStyle style{options.language, colour, options.verbose, terminal_width()};
    using enum CommandName;
    for (const auto& [name, run] :
         {std::pair(Explain, &run_explain), std::pair(Inspect, &run_inspect),
          std::pair(Plan, &run_plan), std::pair(Repair, &run_fix), std::pair(Install, &run_install),
          std::pair(Use, &run_use), std::pair(Undo, &run_undo), std::pair(New, &run_new),
          std::pair(Bundle, &run_bundle), std::pair(Compare, &run_compare),
          std::pair(Completions, &run_completions)}) {
        if (options.command == name) {
            return run(host, options, style);
        }
    }
    if (options.command == CommandName::Report) {
        return run_report(host, options);
    }
    if (const auto status =
            options.command == Check ? run_check_deployment(host, options, style) : std::nullopt) {
        return *status;
    }
    if (!options.reports.empty()) {
        return run_fleet(host, options);
    }
    const auto snapshot = look_at_target(host, options);
    if (!snapshot) {
        return refuse(snapshot.error(), options);
    }
    constexpr std::array commands{run_check, run_which, run_deps};
    return commands.at(static_cast<std::size_t>(options.command))(*snapshot, options, style);
}

/// Only tables: what --deep runs and a page holds must not come from a folder of data.
std::optional<Message> take_data_from(const Host& host, const std::string& folder) {
    bool any = false;
    for (const auto& file : embedded_data()) {
        const std::string path = host.paths().join(host.absolute(folder), file.name);
        if (!file.name.ends_with(".toml") || host.kind(path) == EntryKind::Missing) {
            continue;
        }
        any = true;
        auto text = host.read_text(path);
        if (!text) {
            return unreadable(path, text.error());
        }
        if (const auto fault = replace_data(file.name, std::move(*text))) {
            return Message("usage.bad-data").with("path", path).with("fault", *fault);
        }
    }
    return any ? std::nullopt : std::optional(Message("usage.no-data").with("folder", folder));
}

void run_probe_if_asked(const Strings& arguments) {
    if (arguments.size() == 3 && arguments[0] == driver_probe_flag) {
        run_driver_probe(arguments[1], arguments[2]);
    }
    if (arguments.size() == 3 && arguments[0] == kernel_probe_flag) {
        run_kernel_probe(arguments[1], Version::parse(arguments[2]).major());
    }
    if (arguments.size() > 1 && arguments[0] == library_probe_flag) {
        run_library_probe({arguments.begin() + 1, arguments.end()});
    }
}

ExitStatus run_parsed(const Options& options) {
    if (options.error) {
        return refuse(*options.error, options);
    }
    if (options.help) {
        write_text(Stream::Output, Message::of("help", options.command).in(options.language));
        return ExitStatus::Healthy;
    }
    const bool own_data = !options.data_folder.empty();
    try {
        const auto host = make_native_host();
        if (const auto error =
                own_data ? take_data_from(*host, options.data_folder) : std::nullopt) {
            return refuse(*error, options);
        }
        if (options.version) {
            write_text(Stream::Output, std::string(name_and_version()) + " (data " +
                                           printable(date_of_data()) + ")\n");
            return ExitStatus::Healthy;
        }
        return run_command(*host, options);
    } catch (const std::exception& error) {
        return refuse(own_data ? Message("usage.unusable-data").with("detail", error.what())
                               : Message("usage.internal-error").with("detail", error.what()),
                      options);
    }
}

} // namespace

std::string_view name_and_version() { return "cudoctor " CUDOCTOR_VERSION; }

ExitStatus status_of(const Findings& findings) {
    return has_error(findings) ? ExitStatus::ErrorFound : ExitStatus::Healthy;
}

ExitStatus refuse(const Message& reason, const Options& options) {
    if (options.json) {
        write_text(Stream::Output, render_json_error(reason, options.language));
    }
    write_text(Stream::Error, render_line(reason,
                                          {.language = options.language,
                                           .width = error_is_terminal() ? terminal_width() : 0},
                                          "cudoctor: "));
    return ExitStatus::BadInput;
}

ExitStatus run(const Strings& arguments) {
    run_probe_if_asked(arguments);
    outlive_closed_pipes();
    const Options options = parse_options(arguments, system_locale());
    const ExitStatus status = run_parsed(options);
    if (window_closes_with_us()) {
        write_text(Stream::Error, "\n" + Message("usage.press-enter").in(options.language));
        read_answer();
    }
    return status;
}

} // namespace cudoctor
