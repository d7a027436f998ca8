#include "cli/user_command.hpp"

#include <algorithm>

#include "base/endings.hpp"
#include "os/process.hpp"

namespace cudoctor {
namespace {

std::string find_program(const Host& host, const std::string& name) {
    const bool has_folder =
        name.find_first_of(host.is_windows() ? "/\\" : "/") != std::string::npos;
    Strings folders = host.search_path();
    if (has_folder || host.is_windows()) {
        folders.insert(folders.begin(), ".");
    }
    folders.resize(has_folder ? 1 : folders.size());
    const Strings endings =
        host.is_windows() ? Strings{".exe", ".com", ".bat", ".cmd", ""} : Strings{""};
    for (const auto& folder : folders) {
        for (const auto& ending : endings) {
            std::string path = host.paths().join(host.absolute(trim(folder, "\"")), name + ending);
            const bool runnable = !host.is_windows() || has_text(host.paths().name(path), ".");
            if (runnable && host.is_file(path)) {
                return host.absolute(path);
            }
        }
    }
    return {};
}

bool is_batch_file(const Host& host, const std::string& program) {
    return host.is_windows() && has_ending(program, {".bat", ".cmd"});
}

} // namespace

Result<Strings> resolve_command(const Host& host, Strings arguments) {
    const std::string program = find_program(host, arguments.front());
    if (program.empty()) {
        return Message("log.no-command").with("name", arguments.front());
    }
    if (is_batch_file(host, program) && std::ranges::any_of(arguments, [](const auto& word) {
            return word.find_first_of("\"%\r\n") != std::string::npos;
        })) {
        return Message("log.batch-arguments").with("path", program);
    }
    arguments.front() = program;
    return arguments;
}

Result<CommandRun> run_user_command(const Host& host, const Strings& words, bool only_to_error,
                                    LogReader& reader) {
    const auto arguments = resolve_command(host, words);
    if (!arguments) {
        return arguments.error();
    }
    const std::string& program = arguments->front();
    // Python buffers its output to a pipe, and would lose it in a crash.
    const Command command{.arguments = *arguments,
                          .environment = host.environment_with(
                              "PYTHONUNBUFFERED", host.variable("PYTHONUNBUFFERED").value_or("1"))};
    const CommandResult result =
        run_in_foreground(command, [&](Stream stream, std::string_view bytes) {
            if (!bytes.empty()) {
                write_bytes(only_to_error ? Stream::Error : stream, bytes);
                reader.feed(bytes, stream);
            }
        });
    if (result.ending == CommandResult::Ending::NotStarted) {
        return Message("log.not-started").with("path", program);
    }
    const bool by_signal = !host.is_windows() && result.ending == CommandResult::Ending::Crashed;
    return CommandRun{program, {result.status, by_signal}};
}

} // namespace cudoctor
