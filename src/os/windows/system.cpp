#include "os/windows/system.hpp"

#include "os/windows/win32.hpp"

#include <setupapi.h>
#include <tlhelp32.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace cudoctor {
namespace {

struct KeyCloser {
    void operator()(HKEY key) const { RegCloseKey(key); }
};
using Key = std::unique_ptr<HKEY__, KeyCloser>;

Key open_key(const std::string& path) {
    HKEY key = nullptr;
    RegOpenKeyExW(path.starts_with("HKLM") ? HKEY_LOCAL_MACHINE : HKEY_CURRENT_USER,
                  widen(after(path, "\\")).c_str(), 0, KEY_READ, &key);
    return Key(key);
}

/// Returns the strings of a device property, joined by spaces.
std::string device_property(HDEVINFO devices, SP_DEVINFO_DATA& device, DWORD property) {
    std::string bytes(8192, '\0');
    DWORD size = 0;
    if (SetupDiGetDeviceRegistryPropertyW(devices, &device, property, nullptr,
                                          reinterpret_cast<BYTE*>(bytes.data()),
                                          static_cast<DWORD>(bytes.size()), &size) == 0) {
        return {};
    }
    std::string text = from_utf16_bytes(bytes.substr(0, size));
    std::ranges::replace(text, '\0', ' ');
    return std::string(trim(text));
}

std::uint16_t id_field(const std::string& ids, std::string_view marker) {
    return static_cast<std::uint16_t>(
        parse_integer(after(ids, marker).substr(0, 4), 16).value_or(0));
}

} // namespace

HostFacts read_host_facts() {
    HostFacts facts{.os = Os::Windows};
    facts.current_folder =
        read_wide_text([](wchar_t* out, DWORD size) { return GetCurrentDirectoryW(size, out); });
    facts.own_program = read_wide_text(
        [](wchar_t* out, DWORD size) { return GetModuleFileNameW(nullptr, out, size); });
    facts.windows_folder = read_wide_text(GetSystemWindowsDirectoryW);
    SYSTEM_INFO system{};
    GetNativeSystemInfo(&system);
    facts.lacks_avx = processor_lacks_avx();
    facts.architecture = system.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_ARM64
                             ? Architecture::Arm64
                             : Architecture::X64;
    wchar_t* const block = GetEnvironmentStringsW();
    for (const wchar_t* entry = block; *entry != L'\0'; entry += std::wcslen(entry) + 1) {
        const std::string text = narrow(entry);
        if (!text.starts_with('=')) { // Entries that start with "=" hold drives' current folders.
            facts.environment.emplace_back(before(text, "="), after(text, "="));
        }
    }
    FreeEnvironmentStringsW(block);
    return facts;
}

NamedValues read_registry_values(const std::string& key) {
    NamedValues values;
    const Key opened = open_key(key);
    DWORD count = 0;
    DWORD longest_name = 0;
    DWORD longest_data = 0;
    if (!opened ||
        RegQueryInfoKeyW(opened.get(), nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, &count,
                         &longest_name, &longest_data, nullptr, nullptr) != ERROR_SUCCESS) {
        return values;
    }
    for (DWORD index = 0; index < count; ++index) {
        DWORD name_size = longest_name + 1;
        DWORD size = longest_data + 4;
        DWORD type = 0;
        std::wstring name(name_size, L'\0');
        std::string data(size, '\0');
        if (RegEnumValueW(opened.get(), index, name.data(), &name_size, nullptr, &type,
                          reinterpret_cast<BYTE*>(data.data()), &size) != ERROR_SUCCESS) {
            continue;
        }
        DWORD number = 0;
        std::memcpy(&number, data.data(), sizeof number);
        std::string text = from_utf16_bytes(data.substr(0, size));
        if (type == REG_MULTI_SZ) {
            text = join(split_words(text, std::string_view("\0", 1)), "\n");
        }
        values.emplace_back(narrow(name.substr(0, name_size)),
                            type == REG_DWORD ? std::to_string(number)
                                              : text.substr(0, text.find('\0')));
    }
    return values;
}

Strings read_registry_subkeys(const std::string& key) {
    Strings names;
    const Key opened = open_key(key);
    for (DWORD index = 0; opened; ++index) {
        DWORD size = 256;
        std::wstring name(size, L'\0');
        if (RegEnumKeyExW(opened.get(), index, name.data(), &size, nullptr, nullptr, nullptr,
                          nullptr) != ERROR_SUCCESS) {
            break;
        }
        names.push_back(narrow(name.substr(0, size)));
    }
    return names;
}

std::vector<PciDevice> read_display_adapters() {
    std::vector<PciDevice> adapters;
    // All classes are listed, because a card without a driver is not in the Display class.
    HDEVINFO devices =
        SetupDiGetClassDevsW(nullptr, L"PCI", nullptr, DIGCF_ALLCLASSES | DIGCF_PRESENT);
    if (devices == INVALID_HANDLE_VALUE) {
        return adapters;
    }
    SP_DEVINFO_DATA device{.cbSize = sizeof(SP_DEVINFO_DATA)};
    for (DWORD index = 0; SetupDiEnumDeviceInfo(devices, index, &device) != 0; ++index) {
        const std::string ids = lower(device_property(devices, device, SPDRP_HARDWAREID) +
                                      device_property(devices, device, SPDRP_COMPATIBLEIDS));
        if (has_text(ids, "cc_03")) {
            adapters.push_back({.vendor = id_field(ids, "ven_"),
                                .device = id_field(ids, "dev_"),
                                .name = device_property(devices, device, SPDRP_DEVICEDESC)});
        }
    }
    SetupDiDestroyDeviceInfoList(devices);
    return adapters;
}

Strings read_ancestor_processes() {
    std::map<DWORD, PROCESSENTRY32W> processes;
    const Handle snapshot = own(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
    PROCESSENTRY32W entry{.dwSize = sizeof(PROCESSENTRY32W)};
    for (BOOL more = Process32FirstW(snapshot.get(), &entry); more != 0;
         more = Process32NextW(snapshot.get(), &entry)) {
        processes.emplace(entry.th32ProcessID, entry);
    }
    Strings names;
    // Each visited process is removed, because ids are reused and the chain can loop.
    auto process = processes.extract(GetCurrentProcessId());
    while (process) {
        process = processes.extract(process.mapped().th32ParentProcessID);
        if (process) {
            names.push_back(narrow(process.mapped().szExeFile));
        }
    }
    return names;
}

} // namespace cudoctor
