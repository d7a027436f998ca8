// This program mocks an interpreter. It takes its arguments in pairs, applies each pair to the real
// loader, and prints the requested results:
//   path DIR    put DIR first on PATH        add DIR     AddDllDirectory
//   set DIR     SetDllDirectory              default 0x1000  SetDefaultDllDirectories
//   0x1100 DLL  LoadLibraryEx, those flags   where NAME  print the loaded module's path, or "-"
#include <windows.h>

#include <array>
#include <cstdio>
#include <cwchar>
#include <string>

int wmain(int argc, wchar_t** argv) {
    if (argc > 1 && std::wstring(argv[1]) == L"-B") {
        return std::puts("done") < 0 ? 1 : 0; // Any import that cudoctor asks for passes.
    }
    static std::array<wchar_t, 32768> buffer;
    for (int i = 1; i + 1 < argc; i += 2) {
        const std::wstring verb = argv[i];
        const std::wstring argument = argv[i + 1];
        if (verb == L"path") {
            GetEnvironmentVariableW(L"PATH", buffer.data(), buffer.size());
            SetEnvironmentVariableW(L"PATH", (argument + L";" + buffer.data()).c_str());
        } else if (verb == L"add") {
            AddDllDirectory(argument.c_str());
        } else if (verb == L"set") {
            SetDllDirectoryW(argument.c_str());
        } else if (verb == L"default") {
            SetDefaultDllDirectories(std::wcstoul(argument.c_str(), nullptr, 16));
        } else if (verb == L"where") {
            HMODULE module = GetModuleHandleW(argument.c_str());
            GetModuleFileNameW(module, buffer.data(), buffer.size());
            std::printf("%ls\n", module != nullptr ? buffer.data() : L"-");
        } else {
            LoadLibraryExW(argument.c_str(), nullptr, std::wcstoul(verb.c_str(), nullptr, 16));
        }
    }
    return 0;
}
