#pragma once

#include <string>
#include <string_view>

#include "base/platform.hpp"
#include "base/text.hpp"

namespace cudoctor {

/// Handles either system's paths as UTF-8 text, without touching a disk. std::filesystem knows only
/// the system that it runs on, and MinGW's version misreads network and long paths.
class Paths {
public:
    explicit Paths(Os os) : windows_(os == Os::Windows) {}

    bool is_absolute(std::string_view path) const;
    /// `tail` may use forward slashes on either system. An absolute `tail` replaces `base`.
    std::string join(std::string_view base, std::string_view tail) const;
    /// Drops ".", "..", and doubled or trailing separators.
    std::string normal(std::string_view path) const;
    std::string absolute(std::string_view path, std::string_view current_folder) const;
    /// Returns `path` relative to `folder`, or unchanged if they are on different drives.
    std::string relative(std::string_view path, std::string_view folder) const;
    std::string parent(std::string_view path) const;
    std::string name(std::string_view path) const;
    /// Returns a key that is equal for all spellings of one path or name.
    std::string key(std::string_view path) const;
    bool same(std::string_view a, std::string_view b) const;
    bool is_within(std::string_view path, std::string_view folder) const;

    char list_separator() const { return windows_ ? ';' : ':'; }
    /// Splits a variable such as PATH, and leaves each entry as written.
    Strings split_list(std::string_view list) const;
    std::string join_list(const Strings& entries) const;
    /// True if one of the entries is `path`, in any spelling.
    bool is_among(std::string_view path, const Strings& entries) const;

private:
    char separator() const { return windows_ ? '\\' : '/'; }
    std::string_view separators() const { return windows_ ? "\\/" : "/"; }
    std::string root(std::string_view path) const;

    bool windows_;
};

/// Returns the last part of a path that uses either system's separators.
inline std::string base_name(std::string_view path) { return Paths(Os::Windows).name(path); }

/// True if the Windows loader skips this PATH entry, although a shell or a person would accept it.
bool is_unusable_path_entry(const std::string& entry);

} // namespace cudoctor
