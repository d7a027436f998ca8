#include <algorithm>

#include <re2/re2.h>

#include "base/unreadable.hpp"
#include "cli/commands.hpp"
#include "cli/target.hpp"
#include "cli/user_command.hpp"
#include "os/stream.hpp"
#include "render/json/json.hpp"
#include "render/text/code_pages.hpp"
#include "rules/logs/rules.hpp"

namespace cudoctor {
namespace {

/// People copy the code with what stands around it: "error[library-missing]:".
std::string bare_code(const std::string& typed) {
    const std::string_view inner = has_text(typed, "[") ? before(after(typed, "["), "]") : typed;
    return replace_all(lower(trim(inner)), "_", "-");
}

/// Without a code, all of them.
ExitStatus show_pages(std::optional<Code> code, const Options& options) {
    std::vector<CodePage> pages;
    for (const auto name : names_of(Code{})) {
        if (!code || name == name_of(*code)) {
            pages.push_back(page_of(parse_enum<Code>(name).value(), options.language));
        }
    }
    if (options.json) {
        write_text(Stream::Output, render_pages_json(pages));
    } else {
        write_text(Stream::Output, code ? render_page(pages.front(), options.language)
                                        : render_code_list(options.language));
    }
    return ExitStatus::Healthy;
}

/// `path` is "-" for standard input.
Result<LogReading, Message> read_log(const Host& host, const std::string& path, Language language) {
    LogReader reader;
    const auto sink = [&](std::string_view bytes) {
        reader.feed(bytes);
        return !reader.is_binary();
    };
    if (path == "-" && !input_is_redirected()) {
        write_text(Stream::Error,
                   Message("log.paste")
                           .with("keys", host.is_windows() ? "Ctrl+Z, Enter" : "Ctrl+D")
                           .in(language) +
                       "\n");
    }
    std::optional<FileError> error = FileError::NotAFile;
    if (path == "-" || !host.is_folder(host.absolute(path))) {
        error = path == "-" ? read_standard_input(sink) : read_stream(host.absolute(path), sink);
    }
    const Message name = path == "-" ? Message("log.input") : Message::verbatim(path);
    if (error) {
        return unreadable(name.in(language), *error);
    }
    LogReading reading = reader.finish();
    if (reader.is_binary()) {
        return Message("log.binary").with("path", name);
    }
    return reading;
}

/// A file's name may hold a known message, as in "logs/CUDA out of memory.txt". A message that
/// ends with a path has a colon before it, or names a library.
bool looks_like_path(const std::string& typed) {
    static const RE2 path(
        R"((?i).*\.(?:log|txt|out|err|jsonl?|ipynb|html?)(?:\.\d+)?|[^ ]*[/\\][^ ]*)");
    return !has_text(typed, ": ") && RE2::FullMatch(typed, path);
}

/// Whether a text says anything that the signatures know.
bool is_recognised(const LogReading& reading) {
    return !reading.symptoms.empty() || !reading.statuses.empty() || !reading.sources.empty();
}

/// What is neither a file nor a code may be the message itself, or a CUDA error's number.
Result<LogReading, Message> read_typed(const std::string& typed) {
    if (looks_like_path(typed)) {
        return Message("target.missing").with("path", typed);
    }
    LogReader reader;
    const bool short_number = parse_integer(typed).value_or(-1) > 0 && typed.size() < 4;
    reader.feed(short_number ? "CUDA error " + typed : typed);
    LogReading reading = reader.finish();
    if (is_recognised(reading)) {
        return reading;
    }
    if (split_words(typed).size() > 3) {
        return Message("log.no-file-or-message").with("text", typed);
    }
    if (typed.find_first_of("./\\") != std::string::npos) {
        return Message("target.missing").with("path", typed);
    }
    const auto nearest = std::ranges::min(names_of(Code{}), {}, [&](std::string_view name) {
        return edit_distance(name, bare_code(typed));
    });
    return Message("usage.unknown-code").with("word", typed).with("nearest", nearest);
}

ExitStatus show_findings(const LogReading& reading, const Snapshot* machine, const Options& options,
                         const TextStyle& style) {
    const Findings findings = diagnose_log(reading, machine);
    System system = machine != nullptr ? machine->system : reading.facts.system;
    system.shell = options.shell.value_or(system.shell);
    const std::string gap = reading.ending && !reading.empty ? "\n" : "";
    write_text(Stream::Output, options.json
                                   ? render_log_json(reading, system, findings, options.language)
                                   : gap + render_log_text(reading, system, findings, style));
    return status_of(findings);
}

ExitStatus explain_command(const Host& host, Options options, const Snapshot* machine,
                           const TextStyle& style) {
    LogReader reader;
    const auto run = run_user_command(host, options, reader);
    if (!run) {
        return refuse(run.error(), options);
    }
    const LogReading reading = reader.finish(run->ending);
    if (machine != nullptr || reading.symptoms.empty()) {
        return show_findings(reading, machine, options, style);
    }
    // A script is no target, and then the active Python is the one that it most likely ran.
    for (const auto& target : {target_of_program(host, run->program), std::string()}) {
        options.collect.target = target;
        if (const auto surveyed = look_at_target(host, options)) {
            return show_findings(reading, &*surveyed, options, style);
        }
    }
    return show_findings(reading, nullptr, options, style);
}

} // namespace

ExitStatus run_explain(const Host& host, const Options& options, const TextStyle& style) {
    const std::string topic = options.topic.value_or("-");
    if (const auto code = parse_enum<Code>(bare_code(topic));
        code && split_words(topic).size() == 1) {
        return show_pages(code, options);
    }
    if (!options.topic && options.user_command.empty() && options.collect.target.empty() &&
        !input_is_redirected()) {
        return show_pages(std::nullopt, options);
    }
    std::optional<Snapshot> machine;
    if (!options.collect.target.empty()) {
        auto surveyed = look_at_target(host, options);
        if (!surveyed) {
            return refuse(surveyed.error(), options);
        }
        machine = std::move(*surveyed);
    }
    const Snapshot* const tied = machine ? &*machine : nullptr;
    if (!options.user_command.empty()) {
        return explain_command(host, options, tied, style);
    }
    const bool is_file =
        topic == "-" || (!topic.empty() && host.kind(host.absolute(topic)) != EntryKind::Missing);
    const auto reading = is_file ? read_log(host, topic, options.language) : read_typed(topic);
    return reading ? show_findings(*reading, tied, options, style)
                   : refuse(reading.error(), options);
}

} // namespace cudoctor
