#include "os/editor.hpp"

#include "os/windows/win32.hpp"

#include <algorithm>
#include <map>

#include "base/encoding.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/sha256.hpp"

namespace cudoctor {
namespace {

std::string last_error_text() {
    const DWORD error = GetLastError();
    return std::string(trim(read_wide_text([&](wchar_t* out, DWORD size) {
        return FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr,
                              error, 0, out, size - 1, nullptr);
    })));
}

void insist(bool succeeded, const std::string& path) {
    if (!succeeded) {
        throw cannot_change(path, last_error_text());
    }
}

/// A virus scanner or the search indexer locks a new file for a moment, a DLL above all.
bool outlast_lock(const std::function<bool()>& attempt, DWORD patience_ms = 10000) {
    for (DWORD waited = 0, pause = 10;; waited += pause, pause = std::min<DWORD>(pause * 2, 500)) {
        if (attempt()) {
            return true;
        }
        const DWORD error = GetLastError();
        if (waited >= patience_ms ||
            (error != ERROR_SHARING_VIOLATION && error != ERROR_LOCK_VIOLATION &&
             error != ERROR_ACCESS_DENIED)) {
            return false;
        }
        Sleep(pause);
    }
}

bool move_file(const std::wstring& from, const std::wstring& to, DWORD flags) {
    return outlast_lock(
        [&] { return MoveFileExW(from.c_str(), to.c_str(), flags | MOVEFILE_WRITE_THROUGH) != 0; });
}

Handle open_existing(const std::string& path, DWORD access) {
    return open_shared(long_path(path), access, FILE_FLAG_BACKUP_SEMANTICS);
}

Handle open_exclusive(const std::wstring& path, DWORD creation) {
    return own(CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, creation, FILE_ATTRIBUTE_NORMAL,
                           nullptr));
}

bool write_all(const Handle& file, std::string_view bytes) {
    const auto size = static_cast<DWORD>(bytes.size());
    DWORD count = 0;
    return WriteFile(file.get(), bytes.data(), size, &count, nullptr) != 0 && count == bytes.size();
}

/// Counts from 1970, because nanoseconds since Windows' epoch of 1601 would overflow.
std::int64_t nanoseconds_of(const FILETIME& time) {
    constexpr std::uint64_t ticks_until_1970 = 116444736000000000;
    constexpr std::uint64_t nanoseconds_per_tick = 100;
    const std::uint64_t ticks = (std::uint64_t{time.dwHighDateTime} << 32U) | time.dwLowDateTime;
    return static_cast<std::int64_t>((std::max(ticks, ticks_until_1970) - ticks_until_1970) *
                                     nanoseconds_per_tick);
}

/// Makes Explorer reload the variables, which it passes to the programs that it starts.
void announce_variables() {
    constexpr UINT wait_ms = 2000;
    SendMessageTimeoutW(HWND_BROADCAST, WM_SETTINGCHANGE, 0,
                        reinterpret_cast<LPARAM>(L"Environment"), SMTO_ABORTIFHUNG, wait_ms,
                        nullptr);
}

class WindowsEditor final : public Editor {
public:
    /// Announces all changed variables at once, because each slow window delays the broadcast.
    ~WindowsEditor() override {
        if (variables_changed_) {
            announce_variables();
        }
    }

    DiskEntry look(const std::string& path) const override {
        WIN32_FILE_ATTRIBUTE_DATA data{};
        if (GetFileAttributesExW(long_path(path).c_str(), GetFileExInfoStandard, &data) == 0) {
            return {};
        }
        DiskEntry entry{.kind = DiskEntry::Kind::File,
                        .modified = nanoseconds_of(data.ftLastWriteTime)};
        if ((data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0) {
            entry.size = (std::uint64_t{data.nFileSizeHigh} << 32U) | data.nFileSizeLow;
        } else {
            const bool junction = (data.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
            entry.kind = junction ? DiskEntry::Kind::Other : DiskEntry::Kind::Folder;
        }
        return entry;
    }

    Volume volume_of(const std::string& folder) const override {
        ULARGE_INTEGER available{};
        BY_HANDLE_FILE_INFORMATION information{};
        const Handle opened = open_existing(folder, 0);
        const std::wstring with_separator =
            long_path(folder.substr(0, folder.find_last_not_of('\\') + 1) + "\\");
        insist(opened && GetFileInformationByHandle(opened.get(), &information) != 0 &&
                   GetDiskFreeSpaceExW(with_separator.c_str(), &available, nullptr, nullptr) != 0,
               folder);
        return {std::to_string(information.dwVolumeSerialNumber), available.QuadPart};
    }

    bool may_write_in(const std::string& folder) const override {
        // The root of a drive lets users add folders, but not files.
        return open_existing(folder, FILE_ADD_FILE) ||
               open_existing(folder, FILE_ADD_SUBDIRECTORY) ||
               GetLastError() == ERROR_SHARING_VIOLATION;
    }

    bool is_in_use(const std::string& path) const override {
        constexpr DWORD patience_ms = 3000; // A program that runs should be named without delay.
        return !outlast_lock(
            [&] {
                return open_existing(path, GENERIC_WRITE | DELETE) ||
                       GetLastError() != ERROR_SHARING_VIOLATION;
            },
            patience_ms);
    }

    void make_folder(const std::string& path, std::optional<unsigned> /*mode*/) override {
        insist(CreateDirectoryW(long_path(path).c_str(), nullptr) != 0, path);
    }

    void remove(const std::string& path) override {
        const std::wstring wide = long_path(path);
        const bool is_file = look(path).kind == DiskEntry::Kind::File;
        SetFileAttributesW(wide.c_str(), FILE_ATTRIBUTE_NORMAL); // Clears the read-only flag.
        insist(outlast_lock([&] {
                   return (is_file ? DeleteFileW(wide.c_str()) : RemoveDirectoryW(wide.c_str())) !=
                          0;
               }),
               path);
    }

    bool rename(const std::string& from, const std::string& to) override {
        const bool renamed = move_file(long_path(from), long_path(to), 0);
        insist(renamed || GetLastError() == ERROR_NOT_SAME_DEVICE, from);
        return renamed;
    }

    void copy(const std::string& from, const std::string& to, Durability durability) override {
        insist(CopyFileW(long_path(from).c_str(), long_path(to).c_str(), TRUE) != 0, to);
        if (durability == Durability::Flushed) {
            const Handle file = open_existing(to, GENERIC_WRITE); // Fails on a read-only file.
            insist(!file || FlushFileBuffers(file.get()) != 0, to);
        }
    }

    void write(const std::string& path, unsigned /*mode*/, Durability durability,
               const std::function<void(const Write&)>& produce) override {
        const Handle file = open_exclusive(long_path(path), CREATE_NEW);
        insist(file != nullptr, path);
        produce([&](std::string_view bytes) { insist(write_all(file, bytes), path); });
        insist(durability == Durability::Lazy || FlushFileBuffers(file.get()) != 0, path);
    }

    /// Windows lets only administrators make links, and no Windows layout needs one.
    void make_link(const std::string& path, const std::string& /*target*/) override {
        SetLastError(ERROR_NOT_SUPPORTED);
        insist(false, path);
    }

    void overwrite(const std::string& from, const std::string& to) override {
        insist(outlast_lock([&] {
                   return CopyFileW(long_path(from).c_str(), long_path(to).c_str(), FALSE) != 0;
               }),
               to);
    }

    /// The lock is the existence of a mutex named after the folder. A handle on the folder itself
    /// would prevent moving files into it.
    bool lock_folder(const std::string& real_path) override {
        Sha256 hash;
        hash.add(Paths(Os::Windows).key(real_path));
        const std::wstring name = widen("Global\\cudoctor-" + to_hex(hash.finish()));
        if (folders_.contains(name)) {
            return true;
        }
        HANDLE mutex = CreateMutexW(nullptr, FALSE, name.c_str());
        const DWORD error = GetLastError();
        Handle owned = own(mutex);
        // Access is denied if the mutex belongs to another user.
        if (error == ERROR_ALREADY_EXISTS || error == ERROR_ACCESS_DENIED) {
            return false;
        }
        insist(owned != nullptr, real_path);
        folders_.emplace(name, std::move(owned));
        return true;
    }

    bool lock(const std::string& path) override {
        lock_ = open_exclusive(long_path(path), OPEN_ALWAYS);
        insist(lock_ || GetLastError() == ERROR_SHARING_VIOLATION, path);
        return lock_ != nullptr;
    }

    std::optional<SavedValue> user_variable(const std::string& name) const override {
        DWORD type = 0;
        DWORD size = 0;
        const auto read = [&](void* data) {
            const LSTATUS status = RegGetValueW(
                HKEY_CURRENT_USER, L"Environment", widen(name).c_str(),
                RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ | RRF_NOEXPAND, &type, data, &size);
            SetLastError(static_cast<DWORD>(status));
            // An unreadable variable must not be treated as absent and then overwritten.
            insist(status == ERROR_SUCCESS || status == ERROR_FILE_NOT_FOUND, name);
            return status == ERROR_SUCCESS;
        };
        if (!read(nullptr)) {
            return std::nullopt;
        }
        std::wstring text(size / sizeof(wchar_t) + 1, L'\0');
        read(text.data());
        text.resize(text.find(L'\0'));
        return SavedValue{narrow(text), type == REG_EXPAND_SZ};
    }

    void save_user_variable(const std::string& name,
                            const std::optional<SavedValue>& value) override {
        const std::wstring text = value ? widen(value->text) : L"";
        const LSTATUS status =
            value ? RegSetKeyValueW(HKEY_CURRENT_USER, L"Environment", widen(name).c_str(),
                                    value->expands ? REG_EXPAND_SZ : REG_SZ, text.c_str(),
                                    static_cast<DWORD>((text.size() + 1) * sizeof(wchar_t)))
                  : RegDeleteKeyValueW(HKEY_CURRENT_USER, L"Environment", widen(name).c_str());
        SetLastError(static_cast<DWORD>(status));
        insist(status == ERROR_SUCCESS, name);
        variables_changed_ = true;
    }

private:
    Handle lock_;
    std::map<std::wstring, Handle> folders_;
    bool variables_changed_ = false;
};

} // namespace

std::unique_ptr<Editor> make_native_editor() { return std::make_unique<WindowsEditor>(); }

Result<void, std::string> replace_file(const std::string& path, std::string_view content) {
    const std::wstring draft =
        long_path(path + "." + std::to_string(GetCurrentProcessId()) + ".tmp");
    Handle file = open_exclusive(draft, CREATE_NEW);
    if (!file) {
        return last_error_text();
    }
    if (write_all(file, content) && FlushFileBuffers(file.get()) != 0) {
        file.reset();
        // ReplaceFileW keeps an earlier file's permissions, and fails if there is none.
        const std::wstring target = long_path(path);
        if (ReplaceFileW(target.c_str(), draft.c_str(), nullptr, 0, nullptr, nullptr) != 0 ||
            move_file(draft, target, MOVEFILE_REPLACE_EXISTING)) {
            return {};
        }
    }
    std::string reason = last_error_text();
    file.reset();
    DeleteFileW(draft.c_str());
    return reason;
}

} // namespace cudoctor
