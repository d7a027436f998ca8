#include "os/process.hpp"

#include "os/windows/win32.hpp"

#include <shellapi.h>

#include <algorithm>

namespace cudoctor {
namespace {

using Ending = CommandResult::Ending;

/// Quotes an argument so that CommandLineToArgvW returns it unchanged.
std::string quote_argument(std::string_view argument) {
    if (!argument.empty() &&
        argument.find_first_of(" \t\n\"&|<>^(),;=") == std::string_view::npos) {
        return std::string(argument); // cmd.exe does not accept its own switches in quotes.
    }
    std::string quoted = "\"";
    std::size_t backslashes = 0;
    for (const char c : argument) {
        if (c == '"') {
            quoted.append(backslashes + 1, '\\');
        }
        backslashes = c == '\\' ? backslashes + 1 : 0;
        quoted += c;
    }
    return quoted.append(backslashes, '\\') + '"';
}

std::wstring environment_block(const NamedValues& environment) {
    std::wstring block;
    for (const auto& [name, value] : environment) {
        block += widen(join({name, value}, "=")) + L'\0';
    }
    return block + L'\0';
}

struct Pipe {
    Handle reading;
    Handle writing; ///< A child process inherits this end.
};

Pipe open_pipe() {
    HANDLE reading = nullptr;
    HANDLE writing = nullptr;
    if (CreatePipe(&reading, &writing, nullptr, 1U << 16U) == 0) {
        return {};
    }
    SetHandleInformation(writing, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return {own(reading), own(writing)};
}

Handle spawn(const Command& command, HANDLE output, HANDLE errors, bool shares_console) {
    Strings arguments = command.arguments;
    std::ranges::transform(arguments, arguments.begin(), quote_argument);
    std::wstring line = widen(join(arguments, " "));
    std::wstring variables = environment_block(command.environment);
    STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW),
                         .dwFlags = STARTF_USESTDHANDLES,
                         .hStdInput = shares_console ? GetStdHandle(STD_INPUT_HANDLE) : nullptr,
                         .hStdOutput = output,
                         .hStdError = errors};
    PROCESS_INFORMATION process{};
    // A venv's python.exe starts the real one, which opens a window if it inherits no console.
    const DWORD flags = CREATE_UNICODE_ENVIRONMENT | (shares_console ? 0 : CREATE_NO_WINDOW);
    if (output == nullptr || errors == nullptr ||
        CreateProcessW(widen(command.arguments.front()).c_str(), line.data(), nullptr, nullptr,
                       TRUE, flags, variables.data(), nullptr, &startup, &process) == 0) {
        return nullptr;
    }
    CloseHandle(process.hThread);
    return own(process.hProcess);
}

/// Reads all the bytes that wait in the pipe, without blocking.
std::string read_some(const Pipe& pipe) {
    DWORD count = 0;
    if (PeekNamedPipe(pipe.reading.get(), nullptr, 0, nullptr, &count, nullptr) == 0 ||
        count == 0) {
        return {};
    }
    std::string bytes(count, '\0');
    bytes.resize(ReadFile(pipe.reading.get(), bytes.data(), count, &count, nullptr) != 0 ? count
                                                                                         : 0);
    return bytes;
}

CommandResult result_of(const Handle& child, std::string output = {}) {
    DWORD status = 0;
    GetExitCodeProcess(child.get(), &status);
    constexpr DWORD first_exception_code = 0x80000000;
    return {status >= first_exception_code ? Ending::Crashed : Ending::Exited, status,
            std::move(output)};
}

} // namespace

CommandResult run_child(const Command& command) {
    const Pipe pipe = open_pipe();
    const Handle child = spawn(command, pipe.writing.get(), pipe.writing.get(), false);
    if (!child) {
        return {};
    }
    std::string output;
    const auto deadline = std::chrono::steady_clock::now() + command.time_limit;
    for (bool ended = false; !ended;) {
        ended = WaitForSingleObject(child.get(), 10) != WAIT_TIMEOUT;
        if (output.size() < child_output_limit) {
            output += read_some(pipe);
        }
        if (!ended && std::chrono::steady_clock::now() > deadline) {
            TerminateProcess(child.get(), 1);
            return {.ending = Ending::TimedOut, .output = std::move(output)};
        }
    }
    return result_of(child, std::move(output));
}

CommandResult run_in_foreground(const Command& command, const OutputSink& sink,
                                const std::function<bool()>& stops) {
    const Pipe output = open_pipe();
    const Pipe errors = open_pipe();
    const Handle child = spawn(command, output.writing.get(), errors.writing.get(), true);
    if (!child) {
        return {};
    }
    const Handle job = own(stops ? CreateJobObjectW(nullptr, nullptr) : nullptr);
    if (job) {
        AssignProcessToJobObject(job.get(), child.get());
    }
    SetConsoleCtrlHandler(nullptr, TRUE); // An earlier call would be inherited by the child.
    for (bool ended = false, busy = false; !ended;) {
        if (stops && stops()) {
            TerminateJobObject(job.get(), 1);
            TerminateProcess(child.get(), 1); // Windows 7 lets a process be in one job only.
        }
        ended = WaitForSingleObject(child.get(), busy ? 0 : 10) != WAIT_TIMEOUT;
        const std::string said = read_some(output);
        const std::string complained = read_some(errors);
        sink(Stream::Output, said);
        sink(Stream::Error, complained);
        busy = !said.empty() || !complained.empty();
    }
    SetConsoleCtrlHandler(nullptr, FALSE);
    return result_of(child);
}

CommandResult run_on_error_stream(const Command& command) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    if (const Handle child = spawn(command, errors, errors, true)) {
        WaitForSingleObject(child.get(), INFINITE);
        return result_of(child);
    }
    return {};
}

bool start_apart(const Command& command) {
    const Handle nowhere = open_shared(L"NUL", GENERIC_WRITE, 0);
    SetHandleInformation(nowhere.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return spawn(command, nowhere.get(), nowhere.get(), false) != nullptr;
}

bool open_in_default_browser(const Host& /*host*/, const std::string& url) {
    const std::wstring address = widen(url);
    SHELLEXECUTEINFOW request{.cbSize = sizeof(SHELLEXECUTEINFOW),
                              .fMask = SEE_MASK_FLAG_NO_UI | SEE_MASK_NOASYNC,
                              .lpFile = address.c_str(),
                              .nShow = SW_SHOWNORMAL};
    return ShellExecuteExW(&request) != 0;
}

void pause_for(std::chrono::milliseconds time) { Sleep(static_cast<DWORD>(time.count())); }

void exec(const Command& command) {
    if (const Handle child =
            spawn(command, GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE), true)) {
        SetConsoleCtrlHandler(nullptr, TRUE);
        WaitForSingleObject(child.get(), INFINITE);
        ExitProcess(result_of(child).status);
    }
}

} // namespace cudoctor
