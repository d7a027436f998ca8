#include "base/paths.hpp"

#include <algorithm>

namespace cudoctor {
namespace {

bool has_drive(std::string_view path) {
    return path.size() >= 2 && is_letter(path[0]) && path[1] == ':';
}

/// Converts slashes to backslashes, and removes the prefix that lifts the length limit.
std::string plain_windows_path(std::string_view path) {
    std::string plain = replace_all(std::string(path), "/", "\\");
    if (plain.starts_with(R"(\\?\UNC\)")) {
        return "\\" + plain.substr(7);
    }
    return plain.starts_with(R"(\\?\)") ? plain.substr(4) : plain;
}

} // namespace

std::string Paths::root(std::string_view path) const {
    if (windows_ && path.starts_with(R"(\\)")) {
        const auto share = path.find('\\', 2);
        const auto end = share == std::string_view::npos ? share : path.find('\\', share + 1);
        return std::string(path.substr(0, end)) + '\\';
    }
    const std::size_t drive = windows_ && has_drive(path) ? 2 : 0;
    const bool rooted = path.size() > drive && path[drive] == separator();
    return std::string(path.substr(0, drive + (rooted ? 1 : 0)));
}

bool Paths::is_absolute(std::string_view path) const {
    return windows_ ? root(plain_windows_path(path)).size() > 2 : path.starts_with('/');
}

std::string Paths::join(std::string_view base, std::string_view tail) const {
    std::string result(is_absolute(tail) ? "" : base);
    if (!result.empty() && !tail.empty() &&
        !has_text(separators(), result.substr(result.size() - 1))) {
        result += separator();
    }
    return result + (windows_ ? plain_windows_path(tail) : std::string(tail));
}

std::string Paths::normal(std::string_view path) const {
    const std::string plain = windows_ ? plain_windows_path(path) : std::string(path);
    const std::string start = root(plain);
    Strings kept;
    const std::string rest = start.size() < plain.size() ? plain.substr(start.size()) : "";
    for (auto& part : split_words(rest, separators())) {
        if (part == ".." && !kept.empty() && kept.back() != "..") {
            kept.pop_back();
        } else if (part != "." && (part != ".." || start.empty())) {
            kept.push_back(std::move(part));
        }
    }
    return start + cudoctor::join(kept, std::string(1, separator()));
}

std::string Paths::absolute(std::string_view path, std::string_view current_folder) const {
    if (windows_ && !is_absolute(path) && (path.starts_with('\\') || path.starts_with('/'))) {
        return normal(root(current_folder) + std::string(path));
    }
    return normal(join(current_folder, path));
}

std::string Paths::relative(std::string_view path, std::string_view folder) const {
    if (!same(root(path), root(folder))) {
        return std::string(path);
    }
    const Strings from = split_words(normal(folder), separators());
    const Strings to = split_words(normal(path), separators());
    const auto [left, rest] = std::ranges::mismatch(
        from, to, [&](const std::string& a, const std::string& b) { return same(a, b); });
    Strings way(static_cast<std::size_t>(from.end() - left), "..");
    way.insert(way.end(), rest, to.end());
    return way.empty() ? "." : cudoctor::join(way, std::string(1, separator()));
}

std::string Paths::parent(std::string_view path) const { return normal(join(path, "..")); }

std::string Paths::name(std::string_view path) const {
    // npos + 1 is 0: a path without a separator is its own name.
    return std::string(path.substr(path.find_last_of(separators()) + 1));
}

std::string Paths::key(std::string_view path) const {
    return windows_ ? lower(normal(path)) : normal(path);
}

bool Paths::same(std::string_view a, std::string_view b) const {
    // Most paths differ in their last letters, which can be compared without normalizing.
    for (std::size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
        const std::string_view one = a.substr(a.size() - back, 1);
        const std::string_view other = b.substr(b.size() - back, 1);
        const auto is_plain = [&](char c) {
            return c != '/' && c != '\\' && (c != '.' || back > 1);
        };
        if (!is_plain(one.front()) || !is_plain(other.front())) {
            break;
        }
        if (!equal_ignoring_case(one, other)) {
            return false;
        }
    }
    return key(a) == key(b);
}

bool Paths::is_within(std::string_view path, std::string_view folder) const {
    std::string prefix = key(folder);
    if (!prefix.ends_with(separator())) {
        prefix += separator();
    }
    return !folder.empty() && (key(path) + separator()).starts_with(prefix);
}

Strings Paths::split_list(std::string_view list) const {
    return list.empty() ? Strings() : split(list, list_separator());
}

std::string Paths::join_list(const Strings& entries) const {
    return cudoctor::join(entries, std::string(1, list_separator()));
}

bool Paths::is_among(std::string_view path, const Strings& entries) const {
    return std::ranges::any_of(entries,
                               [&](const std::string& entry) { return same(entry, path); });
}

bool is_unusable_path_entry(const std::string& entry) {
    return entry.empty() || trim(entry) != entry || has_text(entry, "\"");
}

} // namespace cudoctor
