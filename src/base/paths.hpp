#pragma once

#include <string>
#include <string_view>

#include "base/platform.hpp"
#include "base/text.hpp"

namespace cudoctor {

/// Path arithmetic for either system, on UTF-8 text and without touching a disk. std::filesystem
/// knows only the system that it runs on, and MinGW's misreads network and long paths.
class Paths {
public:
    explicit Paths(Os os) : windows_(os == Os::Windows) {}

    bool is_absolute(std::string_view path) const;
    /// `tail` may use forward slashes on either system. An absolute `tail` replaces `base`.
    std::string join(std::string_view base, std::string_view tail) const;
    /// Drops ".", "..", and doubled or trailing separators.
    std::string normal(std::string_view path) const;
    std::string absolute(std::string_view path, std::string_view current_folder) const;
    /// The way from `folder` to `path`; `path` itself if they are on two drives.
    std::string relative(std::string_view path, std::string_view folder) const;
    std::string parent(std::string_view path) const;
    std::string name(std::string_view path) const;
    /// Equal for two spellings of one path or name.
    std::string key(std::string_view path) const;
    bool same(std::string_view a, std::string_view b) const;
    bool is_within(std::string_view path, std::string_view folder) const;

    char list_separator() const { return windows_ ? ';' : ':'; }
    /// The entries of a variable such as PATH, as written.
    Strings split_list(std::string_view list) const;
    std::string join_list(const Strings& entries) const;
    /// Whether one of the entries is that path, in whatever spelling.
    bool is_among(std::string_view path, const Strings& entries) const;

private:
    char separator() const { return windows_ ? '\\' : '/'; }
    std::string_view separators() const { return windows_ ? "\\/" : "/"; }
    std::string root(std::string_view path) const;

    bool windows_;
};

/// The last part of a path, with either system's separators.
inline std::string base_name(std::string_view path) { return Paths(Os::Windows).name(path); }

/// Whether Windows' loader passes over this entry of PATH, although a shell or a person would not.
bool is_unusable_path_entry(const std::string& entry);

} // namespace cudoctor
