#include "api/explain.hpp"

#include <algorithm>
#include <re2/re2.h>

#include "base/lists.hpp"
#include "base/unreadable.hpp"
#include "collect/logs/reader.hpp"
#include "os/stream.hpp"
#include "rules/logs/rules.hpp"

namespace cudoctor::api {
namespace {

std::string bare_code(const std::string& typed) {
    const std::string_view inner = has_text(typed, "[") ? before(after(typed, "["), "]") : typed;
    return replace_all(lower(trim(inner)), "_", "-");
}

/// A file name can contain a known message, as in "logs/CUDA out of memory.txt". A real message
/// that ends with a path has a colon before the path, or names a library.
bool looks_like_path(const std::string& typed) {
    static const RE2 path(
        R"((?i).*\.(?:log|txt|out|err|jsonl?|ipynb|html?)(?:\.\d+)?|[^ ]*[/\\][^ ]*)");
    return !has_text(typed, ": ") && RE2::FullMatch(typed, path);
}

bool is_recognised(const LogReading& reading) {
    return !reading.symptoms.empty() || !reading.statuses.empty() || !reading.sources.empty();
}

/// Reads an argument that is not a file or a code as an error message or a CUDA error number.
Result<LogReading> read_typed(const std::string& typed) {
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

/// Returns the program itself, or its Python environment if it is one of that environment's tools.
std::string target_of_program(const Host& host, const std::string& program) {
    const Paths paths = host.paths();
    const std::string folder = paths.parent(program);
    const bool in_environment = host.is_file(paths.join(paths.parent(folder), "pyvenv.cfg")) ||
                                host.is_folder(paths.join(paths.parent(folder), "conda-meta"));
    if (in_environment && !lower(paths.name(program)).starts_with("python")) {
        return paths.parent(folder);
    }
    // A shell or launcher can start anything, so the active Python is the best guess.
    const std::string name(before(lower(paths.name(program)), "."));
    const bool launches =
        has_text(" sh bash zsh fish env cmd powershell pwsh py uv conda ", " " + name + " ");
    return launches ? "" : program;
}

/// Returns the Python that the log comes from, if this machine has it, or else "".
std::string find_interpreter_here(const Host& host, const LogReading& reading) {
    // Asking for a path on a share would contact a host that a stranger's log has named.
    const std::string* const path = find_first(reading.interpreters, [&](const std::string& one) {
        return host.paths().is_absolute(one) && !one.starts_with("//") &&
               !one.starts_with("\\\\") && host.is_file(one);
    });
    return path != nullptr ? *path : "";
}

Result<LogReading> finish_reading(LogReader& reader, const std::string& name) {
    LogReading reading = reader.finish();
    if (reader.is_binary()) {
        return Message("log.binary").with("path", name);
    }
    return reading;
}

} // namespace

std::optional<Code> code_named(const std::string& typed) {
    return split_words(typed).size() == 1 ? parse_enum<Code>(bare_code(typed)) : std::nullopt;
}

Result<LogReading> read_log(const Host& host, const std::string& topic, const std::string& encoding,
                            const std::string& input_name) {
    const bool is_input = topic == "-";
    if (!is_input && (topic.empty() || host.kind(host.absolute(topic)) == EntryKind::Missing)) {
        return read_typed(topic);
    }
    if (!is_input && host.is_folder(host.absolute(topic))) {
        return unreadable(topic, FileError::NotAFile);
    }
    LogReader reader(encoding);
    const auto sink = [&](std::string_view bytes) {
        reader.feed(bytes);
        return !reader.is_binary();
    };
    const std::string& name = is_input ? input_name : topic;
    if (const auto read =
            is_input ? read_standard_input(sink) : read_stream(host.absolute(topic), sink);
        !read) {
        return unreadable(name, read.error());
    }
    return finish_reading(reader, name);
}

Result<LogReading> read_log_bytes(std::string_view bytes, const std::string& name) {
    LogReader reader;
    reader.feed(bytes);
    return finish_reading(reader, name);
}

std::optional<Snapshot> look_at_program(const Session& session, Target target,
                                        const std::string& program) {
    // A script is not a valid target, so fall back to the active Python, which probably ran it.
    for (const auto& name : {target_of_program(*session.host, program), std::string()}) {
        target.collect.target = name;
        if (auto snapshot = look_at(session, target)) {
            return std::move(*snapshot);
        }
    }
    return std::nullopt;
}

Target with_failing_modules(Target target, const LogReading& reading) {
    target.collect.modules = failing_modules(reading);
    return target;
}

Explanation explain(const Host& host, LogReading reading, const std::optional<Snapshot>& machine,
                    std::optional<Shell> shell) {
    const std::string here = machine ? "" : find_interpreter_here(host, reading);
    reading.interpreters = here.empty() ? reading.interpreters : Strings{here};
    Findings findings = diagnose_log(reading, machine ? &*machine : nullptr);
    if (!here.empty() && has_error(findings)) {
        const Action check = Manual{{"cudoctor", "check", here}};
        Fix& fix = findings.front().fix;
        std::erase_if(fix, [&](const FixStep& step) { return step.action == check; });
        fix.push_back({Message("advice.python-is-here").with("path", here), check, !fix.empty()});
    }
    System system = machine ? machine->system : reading.facts.system;
    system.shell = shell.value_or(system.shell);
    return {std::move(reading), std::move(system), std::move(findings)};
}

} // namespace cudoctor::api
