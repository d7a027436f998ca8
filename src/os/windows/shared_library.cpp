#include "os/shared_library.hpp"

#include "os/windows/win32.hpp"

#include <cstdlib>

namespace cudoctor {

SharedLibrary::SharedLibrary(const std::string& name)
    : handle_(LoadLibraryExW(widen(name).c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH)) {
    if (handle_ == nullptr) {
        const DWORD code = GetLastError();
        error_ = name + ": WinError " + std::to_string(code);
    }
}

std::string SharedLibrary::path() const {
    return read_wide_text([&](wchar_t* out, DWORD size) {
        return GetModuleFileNameW(static_cast<HMODULE>(handle_), out, size);
    });
}

void* SharedLibrary::address_of(const char* name) const {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

void crash_quietly() {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* crash) -> LONG {
        exit_at_once(static_cast<int>(crash->ExceptionRecord->ExceptionCode));
    });
}

void exit_at_once(int status) {
    TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));
    std::_Exit(status);
}

} // namespace cudoctor
