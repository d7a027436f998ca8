#include "os/editor.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <map>

#include "base/paths.hpp"
#include "os/linux/descriptor.hpp"

namespace cudoctor {
namespace {

constexpr int create_new = O_WRONLY | O_CREAT | O_EXCL;
constexpr unsigned permission_bits = 07777;
constexpr std::int64_t nanoseconds_per_second = 1000000000;

void insist(bool succeeded, const std::string& path) {
    if (!succeeded) {
        throw cannot_change(path, std::strerror(errno));
    }
}

Descriptor open_file(const std::string& path, int flags, unsigned mode = 0) {
    Descriptor file(open(path.c_str(), flags | O_CLOEXEC, mode));
    insist(file.get() >= 0, path);
    return file;
}

std::string parent_of(const std::string& path) { return Paths(Os::Linux).parent(path); }

void copy_bytes(const Descriptor& source, const std::string& from, const Descriptor& file,
                const std::string& to) {
    std::string buffer(std::size_t{256} << 10U, '\0');
    for (ssize_t count = 1; count > 0;) {
        count = read(source.get(), buffer.data(), buffer.size());
        insist(count >= 0, from);
        insist(write_all(file.get(), {buffer.data(), static_cast<std::size_t>(count)}), to);
    }
}

Descriptor open_folder(const std::string& path) {
    return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

/// A folder that does not support locks, as on some network drives, counts as unlocked.
bool is_locked_by_another(const Descriptor& folder, int kind) {
    return flock(folder.get(), kind | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

class LinuxEditor final : public Editor {
public:
    DiskEntry look(const std::string& path) const override {
        struct stat status{};
        if (lstat(path.c_str(), &status) != 0) {
            return {};
        }
        DiskEntry entry{.kind = DiskEntry::Kind::Other, .mode = status.st_mode & permission_bits};
        entry.modified = status.st_mtim.tv_sec * nanoseconds_per_second + status.st_mtim.tv_nsec;
        if (S_ISREG(status.st_mode)) {
            entry.kind = DiskEntry::Kind::File;
            entry.size = static_cast<std::uint64_t>(status.st_size);
        } else if (S_ISDIR(status.st_mode)) {
            entry.kind = DiskEntry::Kind::Folder;
        } else if (S_ISLNK(status.st_mode)) {
            std::array<char, PATH_MAX + 1> target{};
            insist(readlink(path.c_str(), target.data(), PATH_MAX) > 0, path);
            entry.kind = DiskEntry::Kind::Link;
            entry.link_target = target.data();
        }
        return entry;
    }

    Volume volume_of(const std::string& folder) const override {
        struct stat status{};
        struct statvfs space{};
        insist(stat(folder.c_str(), &status) == 0 && statvfs(folder.c_str(), &space) == 0, folder);
        // Some virtual file systems report no size at all.
        return {std::to_string(status.st_dev),
                space.f_blocks == 0 ? UINT64_MAX : space.f_bavail * space.f_frsize};
    }

    bool may_write_in(const std::string& folder) const override {
        return access(folder.c_str(), W_OK | X_OK) == 0;
    }

    void make_folder(const std::string& path, std::optional<unsigned> mode) override {
        insist(mkdir(path.c_str(), mode.value_or(ACCESSPERMS)) == 0, path);
        give_to_folder_owner(path);
        if (mode) {
            chmod(path.c_str(), *mode); // mkdir applies the umask, and chmod does not.
        }
    }

    void remove(const std::string& path) override { insist(std::remove(path.c_str()) == 0, path); }

    bool rename(const std::string& from, const std::string& to) override {
        const bool renamed = std::rename(from.c_str(), to.c_str()) == 0;
        insist(renamed || errno == EXDEV, from);
        return renamed;
    }

    void copy(const std::string& from, const std::string& to, Durability durability) override {
        const Descriptor source = open_file(from, O_RDONLY);
        struct stat status{};
        insist(fstat(source.get(), &status) == 0, from);
        const Descriptor file = open_file(to, create_new, S_IRUSR | S_IWUSR);
        copy_bytes(source, from, file, to);
        // Errors are ignored: only root may change owners, and some file systems lack metadata.
        static_cast<void>(fchown(file.get(), status.st_uid, status.st_gid) == 0);
        fchmod(file.get(), status.st_mode & permission_bits);
        const std::array times{status.st_atim, status.st_mtim};
        futimens(file.get(), times.data());
        insist(durability == Durability::Lazy || fsync(file.get()) == 0, to);
    }

    void write(const std::string& path, unsigned mode, Durability durability,
               const std::function<void(const Write&)>& produce) override {
        const Descriptor file = open_file(path, create_new, mode);
        give_to_folder_owner(path);
        produce([&](std::string_view bytes) { insist(write_all(file.get(), bytes), path); });
        insist(durability == Durability::Lazy || fsync(file.get()) == 0, path);
    }

    void make_link(const std::string& path, const std::string& target) override {
        insist(symlink(target.c_str(), path.c_str()) == 0, path);
        give_to_folder_owner(path);
    }

    void overwrite(const std::string& from, const std::string& to) override {
        const Descriptor source = open_file(from, O_RDONLY);
        // The file is truncated last, so a file that only grows is complete at every moment.
        const Descriptor file = open_file(to, O_WRONLY | O_NOFOLLOW);
        copy_bytes(source, from, file, to);
        insist(ftruncate(file.get(), lseek(file.get(), 0, SEEK_CUR)) == 0 && fsync(file.get()) == 0,
               to);
    }

    void give_to_folder_owner(const std::string& path) override {
        struct stat folder{};
        if (geteuid() == 0 && stat(parent_of(path).c_str(), &folder) == 0 && folder.st_uid != 0) {
            // Errors are ignored because some file systems store no owners.
            static_cast<void>(lchown(path.c_str(), folder.st_uid, folder.st_gid) == 0);
        }
    }

    void flush(const std::string& folder) override {
        const Descriptor opened(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
        syncfs(opened.get());
    }

    bool lock(const std::string& path) override {
        const Descriptor& file =
            lock_.emplace(open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
        insist(file.get() >= 0, path);
        give_to_folder_owner(path);
        const bool locked = flock(file.get(), LOCK_EX | LOCK_NB) == 0;
        insist(locked || errno == EWOULDBLOCK, path);
        return locked;
    }

    /// Locks the nearest folder that exists. That lock covers everything below the folder.
    bool lock_folder(const std::string& real_path) override {
        std::string path = real_path;
        while (!look(path).exists() && parent_of(path) != path) {
            path = parent_of(path);
        }
        if (is_locked_by_another(folders_.try_emplace(path, open_folder(path)).first->second,
                                 LOCK_EX)) {
            return false;
        }
        while (parent_of(path) != path) {
            path = parent_of(path);
            if (!folders_.contains(path) && is_locked_by_another(open_folder(path), LOCK_SH)) {
                return false;
            }
        }
        return true;
    }

private:
    std::optional<Descriptor> lock_;
    std::map<std::string, Descriptor> folders_;
};

} // namespace

std::unique_ptr<Editor> make_native_editor() { return std::make_unique<LinuxEditor>(); }

Result<void, std::string> replace_file(const std::string& path, std::string_view content) {
    const std::string draft = path + "." + std::to_string(getpid()) + ".tmp";
    struct stat old{};
    const bool replaces = stat(path.c_str(), &old) == 0;
    const Descriptor file(open(draft.c_str(), create_new | O_CLOEXEC, replaces ? 0600 : 0666));
    if (file.get() < 0) {
        return std::string(std::strerror(errno));
    }
    if (replaces) { // Only root may change a file's owner, so fchown may fail.
        static_cast<void>(fchown(file.get(), old.st_uid, old.st_gid) == 0);
        fchmod(file.get(), old.st_mode & permission_bits);
    }
    if (write_all(file.get(), content) && fsync(file.get()) == 0 &&
        std::rename(draft.c_str(), path.c_str()) == 0) {
        return {};
    }
    std::string reason = std::strerror(errno);
    unlink(draft.c_str());
    return reason;
}

} // namespace cudoctor
