#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/message.hpp"
#include "base/result.hpp"

// This header has all that changes the machine. Only commands that make changes may include it.
namespace cudoctor {

/// Replaces the file atomically. On failure, keeps the old file and returns the system's error.
Result<void, std::string> replace_file(const std::string& path, std::string_view content);

/// Aborts a change. The code that began the change rolls it back.
struct Failure : std::exception {
    explicit Failure(Message why) : reason(std::move(why)) {}
    Message reason;
};

inline Failure cannot_change(const std::string& path, const std::string& reason) {
    return Failure(Message("repair.cannot-change").with("path", path).with("reason", reason));
}

struct DiskEntry {
    enum class Kind : std::uint8_t { Missing, File, Link, Folder, Other };
    Kind kind = Kind::Missing;
    std::uint64_t size = 0;
    unsigned mode = 0; ///< Only Linux sets these permission bits.
    std::string link_target;
    std::int64_t modified = 0; ///< The time is in nanoseconds, and is only for comparing entries.

    bool exists() const { return kind != Kind::Missing; }
};

struct Volume {
    std::string id;
    std::uint64_t free_bytes = 0;
};

/// Holds an environment variable from the Windows registry.
struct SavedValue {
    std::string text;
    bool expands = false; ///< True if the value's type is REG_EXPAND_SZ.

    bool operator==(const SavedValue& other) const = default;
};

using Write = std::function<void(std::string_view)>;
/// Says whether a file must be on the disk, and not just in the cache, when the call returns.
enum class Durability : std::uint8_t { Lazy, Flushed };

/// Each change is one system operation and throws Failure. Tests make each one fail in turn.
class Editor {
public:
    virtual ~Editor() = default;

    /// Does not follow a link.
    virtual DiskEntry look(const std::string& path) const = 0;
    virtual Volume volume_of(const std::string& folder) const = 0;
    virtual bool may_write_in(const std::string& folder) const = 0;
    /// True if a running program prevents the file from being replaced.
    virtual bool is_in_use(const std::string& /*path*/) const { return false; }

    /// Sets exactly the permissions `mode`, or the default permissions if `mode` is nullopt.
    virtual void make_folder(const std::string& path, std::optional<unsigned> mode) = 0;
    /// Removes a file, a link or an empty folder.
    virtual void remove(const std::string& path) = 0;
    /// Returns false, and changes nothing, if the paths are on different volumes.
    virtual bool rename(const std::string& from, const std::string& to) = 0;
    /// `copy`, `write` and `make_link` create a new entry. `copy` keeps permissions and time.
    virtual void copy(const std::string& from, const std::string& to, Durability durability) = 0;
    virtual void write(const std::string& path, unsigned mode, Durability durability,
                       const std::function<void(const Write&)>& produce) = 0;
    virtual void make_link(const std::string& path, const std::string& target) = 0;
    /// Copies the bytes into an existing file, which keeps its owner, permissions and hard links.
    virtual void overwrite(const std::string& from, const std::string& to) = 0;
    /// When run as root, gives the entry to the owner of its folder. `make_folder`, `write` and
    /// `make_link` do this automatically.
    virtual void give_to_folder_owner(const std::string& /*path*/) {}

    /// Flushes the folder's volume to disk, if the system lets a user do that.
    virtual void flush(const std::string& /*folder*/) {}
    /// Takes the lock until the editor is destroyed. Returns false if another process holds it.
    virtual bool lock(const std::string& path) = 0;
    /// Locks a folder against every user, and writes nothing. The folder need not exist yet.
    virtual bool lock_folder(const std::string& real_path) = 0;

    // On Windows only, these functions access the variables that the user's new programs get.
    virtual std::optional<SavedValue> user_variable(const std::string& /*name*/) const {
        return std::nullopt;
    }
    virtual void save_user_variable(const std::string& /*name*/,
                                    const std::optional<SavedValue>& /*value*/) {}
};

std::unique_ptr<Editor> make_native_editor();

} // namespace cudoctor
