// This mock terminal runs the rest of its command line with STAND_IN_PATH as PATH. Wine would give
// every new process the registry's PATH, which a terminal that was opened earlier does not have.
#include <windows.h>

#include <array>
#include <cwchar>

int main() {
    static std::array<wchar_t, 32768> path;
    GetEnvironmentVariableW(L"STAND_IN_PATH", path.data(), path.size());
    SetEnvironmentVariableW(L"PATH", path.data());
    wchar_t* const rest = std::wcsstr(GetCommandLineW(), L" -- ");
    STARTUPINFOW startup{};
    startup.cb = sizeof startup;
    PROCESS_INFORMATION child{};
    if (rest == nullptr || CreateProcessW(nullptr, rest + 4, nullptr, nullptr, TRUE, 0, nullptr,
                                          nullptr, &startup, &child) == 0) {
        return 127;
    }
    // A program that Explorer starts is the only process on its console.
    if (GetEnvironmentVariableW(L"STAND_IN_LEAVE_CONSOLE", nullptr, 0) != 0) {
        FreeConsole();
    }
    WaitForSingleObject(child.hProcess, INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(child.hProcess, &status);
    return static_cast<int>(status);
}
