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

// All that changes the machine. Only a command whose job that is may include this.
namespace cudoctor {

/// Puts the whole content in place, or else leaves an earlier file as it was and returns the
/// system's reason.
Result<void, std::string> replace_file(const std::string& path, std::string_view content);

/// Ends a change. Whoever began the change takes back what was done of it.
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
    unsigned mode = 0; ///< The permissions, on Linux.
    std::string link_target;
    std::int64_t modified = 0; ///< In nanoseconds, and only to compare with another entry's.

    bool exists() const { return kind != Kind::Missing; }
};

struct Volume {
    std::string id;
    std::uint64_t free_bytes = 0;
};

/// A variable in Windows' registry.
struct SavedValue {
    std::string text;
    bool expands = false; ///< It is REG_EXPAND_SZ.

    bool operator==(const SavedValue& other) const = default;
};

using Write = std::function<void(std::string_view)>;
/// Whether a file must be on the disk, and not just in its cache, when the call returns.
enum class Durability : std::uint8_t { Lazy, Flushed };

/// Each change is one step of the system's, and throws Failure. Tests make each fail in turn.
class Editor {
public:
    virtual ~Editor() = default;

    /// Does not follow a link.
    virtual DiskEntry look(const std::string& path) const = 0;
    virtual Volume volume_of(const std::string& folder) const = 0;
    virtual bool may_write_in(const std::string& folder) const = 0;
    /// Whether a running program keeps the file from being replaced.
    virtual bool is_in_use(const std::string& /*path*/) const { return false; }

    /// With exactly these permissions, or without any with the usual ones.
    virtual void make_folder(const std::string& path, std::optional<unsigned> mode) = 0;
    /// A file, a link or an empty folder.
    virtual void remove(const std::string& path) = 0;
    /// False, with nothing done, if they are on two volumes.
    virtual bool rename(const std::string& from, const std::string& to) = 0;
    // These three make a new entry.
    /// With its permissions and its time.
    virtual void copy(const std::string& from, const std::string& to, Durability durability) = 0;
    virtual void write(const std::string& path, unsigned mode, Durability durability,
                       const std::function<void(const Write&)>& produce) = 0;
    virtual void make_link(const std::string& path, const std::string& target) = 0;
    /// Gives an existing file the bytes of another. It keeps its owner, rights and hard links.
    virtual void overwrite(const std::string& from, const std::string& to) = 0;
    /// When root runs us, gives the entry to the owner of its folder. What `make_folder`, `write`
    /// and `make_link` create is given so at once.
    virtual void give_to_folder_owner(const std::string& /*path*/) {}

    /// Has the folder's volume written out, where the system lets a user ask for that.
    virtual void flush(const std::string& /*folder*/) {}
    /// False if another process has it. It is held as long as the editor lives.
    virtual bool lock(const std::string& path) = 0;
    /// Locks a folder against every user, and writes nothing. The folder need not exist yet.
    virtual bool lock_folder(const std::string& real_path) = 0;

    // Windows only: the variables that the user's new programs get.
    virtual std::optional<SavedValue> user_variable(const std::string& /*name*/) const {
        return std::nullopt;
    }
    virtual void save_user_variable(const std::string& /*name*/,
                                    const std::optional<SavedValue>& /*value*/) {}
};

std::unique_ptr<Editor> make_native_editor();

} // namespace cudoctor
