#include "os/host.hpp"

#include "os/windows/win32.hpp"

#include <winioctl.h>

#include "os/process.hpp"
#include "os/silent_folders.hpp"
#include "os/windows/system.hpp"

namespace cudoctor {
namespace {

class WindowsFile final : public File {
public:
    WindowsFile(Handle handle, std::uint64_t size) : handle_(std::move(handle)), size_(size) {}

    std::uint64_t size() const override { return size_; }

    bool read_at(std::uint64_t offset, std::span<char> buffer) const override {
        OVERLAPPED position{};
        position.Offset = static_cast<DWORD>(offset);
        position.OffsetHigh = static_cast<DWORD>(offset >> 32U);
        DWORD count = 0;
        return buffer.empty() ||
               (ReadFile(handle_.get(), buffer.data(), static_cast<DWORD>(buffer.size()), &count,
                         &position) != 0 &&
                count == buffer.size());
    }

private:
    Handle handle_;
    std::uint64_t size_;
};

class WindowsHost final : public Host {
public:
    WindowsHost() : Host(read_host_facts()) {
        // An empty card reader on PATH must not raise a dialog box.
        SetErrorMode(SEM_FAILCRITICALERRORS);
    }

    EntryKind kind(const std::string& path) const override {
        const DWORD attributes = silent_.holds(paths(), path)
                                     ? INVALID_FILE_ATTRIBUTES
                                     : GetFileAttributesW(unlimited(path).c_str());
        if (path.empty() || attributes == INVALID_FILE_ATTRIBUTES) {
            return EntryKind::Missing;
        }
        return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? EntryKind::Folder : EntryKind::File;
    }

    FileResult<Strings> list(const std::string& folder) const override {
        if (silent_.holds(paths(), folder)) {
            return FileError::NoAnswer;
        }
        WIN32_FIND_DATAW entry{};
        HANDLE search =
            FindFirstFileExW(unlimited(paths().join(folder, "*")).c_str(), FindExInfoBasic, &entry,
                             FindExSearchNameMatch, nullptr, 0);
        if (search == INVALID_HANDLE_VALUE) {
            return last_file_error();
        }
        Strings names;
        for (BOOL more = TRUE; more != 0; more = FindNextFileW(search, &entry)) {
            std::string name = narrow(entry.cFileName);
            if (name != "." && name != "..") {
                names.push_back(std::move(name));
            }
        }
        FindClose(search);
        return names;
    }

    FileResult<std::unique_ptr<File>> open(const std::string& path) const override {
        if (silent_.holds(paths(), path)) {
            return FileError::NoAnswer;
        }
        if (is_folder(path)) {
            return FileError::NotAFile;
        }
        Handle handle = open_handle(path, GENERIC_READ, FILE_FLAG_RANDOM_ACCESS);
        LARGE_INTEGER size{};
        if (!handle || GetFileSizeEx(handle.get(), &size) == 0) {
            return last_file_error();
        }
        return {std::make_unique<WindowsFile>(std::move(handle), size.QuadPart)};
    }

    std::string real_path(const std::string& path) const override {
        const Handle handle = open_handle(path, 0, FILE_FLAG_BACKUP_SEMANTICS);
        const std::string resolved = read_wide_text([&](wchar_t* out, DWORD size) {
            return handle ? GetFinalPathNameByHandleW(handle.get(), out, size, 0) : 0;
        });
        return resolved.empty() ? path : paths().normal(resolved);
    }

    Strings unresponsive_folders(const Strings& folders) const override {
        return silent_.find(paths(), folders, [](const std::string& path) {
            GetFileAttributesW(long_path(path).c_str());
        });
    }

    std::string alias_target(const std::string& path) const override {
        const Handle handle = open_handle(path, 0, FILE_FLAG_OPEN_REPARSE_POINT);
        std::string data(MAXIMUM_REPARSE_DATA_BUFFER_SIZE, '\0');
        DWORD size = 0;
        if (!handle ||
            DeviceIoControl(handle.get(), FSCTL_GET_REPARSE_POINT, nullptr, 0, data.data(),
                            static_cast<DWORD>(data.size()), &size, nullptr) == 0) {
            return {};
        }
        // The data is the tag 0x8000001B, eight more bytes, the package, the app and the program.
        constexpr DWORD header_size = 12;
        if (size < header_size || !data.starts_with(std::string_view("\x1B\0\0\x80", 4))) {
            return {};
        }
        const Strings fields =
            split(from_utf16_bytes(data.substr(header_size, size - header_size)), '\0');
        return fields.size() > 2 ? fields[2] : "";
    }

    std::string from_system_code_page(const std::string& bytes) const override {
        return from_code_page(CP_ACP, bytes);
    }

    std::vector<PciDevice> display_adapters() const override { return read_display_adapters(); }
    Strings ancestor_processes() const override { return read_ancestor_processes(); }

    NamedValues registry_values(const std::string& key) const override {
        return read_registry_values(key);
    }

    Strings registry_subkeys(const std::string& key) const override {
        return read_registry_subkeys(key);
    }

    CommandResult run(const Command& command) const override { return run_child(command); }

private:
    std::wstring unlimited(const std::string& path) const { return long_path(absolute(path)); }

    Handle open_handle(const std::string& path, DWORD access, DWORD flags) const {
        return silent_.holds(paths(), path) ? nullptr : open_shared(unlimited(path), access, flags);
    }

    mutable SilentFolders silent_;
};

} // namespace

std::unique_ptr<Host> make_native_host() { return std::make_unique<WindowsHost>(); }

} // namespace cudoctor
