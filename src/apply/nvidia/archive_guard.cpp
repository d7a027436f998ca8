#include "apply/nvidia/archive_guard.hpp"

#include <algorithm>
#include <set>

#include "apply/context.hpp"
#include "base/lists.hpp"
#include "base/paths.hpp"

namespace cudoctor {
namespace {

using Kind = ArchiveEntry::Kind;

/// True if Windows would treat this path component as a drive, a stream, a device or another name.
bool is_special_on_windows(const std::string& part) {
    const std::string stem = lower(trim(before(part, ".")));
    const bool numbered = stem.size() == 4 && is_digit(stem.back()) &&
                          (stem.starts_with("com") || stem.starts_with("lpt"));
    return part.find_first_of(":*?\"<>|") != std::string::npos || part.ends_with('.') ||
           part.ends_with(' ') || numbered || contains(Strings{"con", "prn", "aux", "nul"}, stem);
}

bool is_rooted(const std::string& name) {
    return name.starts_with('/') || name.starts_with('\\') || (name.size() > 1 && name[1] == ':');
}

Failure unsafe(const std::string& name) {
    return Failure(Message("install.unsafe-entry").with("entry", name));
}

void make_safe(ArchiveEntry& entry, Os os) {
    const std::string name = safe_entry_name(entry.name, os);
    if (name.empty() || entry.kind == Kind::Other || (name == "." && entry.kind != Kind::Folder)) {
        throw unsafe(entry.name);
    }
    if (entry.kind == Kind::Link || entry.kind == Kind::HardLink) {
        const std::string from = entry.kind == Kind::Link ? name + "/../" : "";
        entry.target = is_rooted(entry.target) ? "" : safe_entry_name(from + entry.target, os);
        if (entry.target.empty()) {
            throw unsafe(entry.name);
        }
    }
    entry.name = name;
}

/// A top folder that all entries share is stripped, so a link must not point outside it.
void require_links_stay_in_top(const std::vector<ArchiveEntry>& entries) {
    const std::string top = shared_top_folder(entries);
    for (const auto& entry : entries) {
        if (!entry.target.empty() && !(entry.target + "/").starts_with(top)) {
            throw unsafe(entry.name);
        }
    }
}

/// An entry below a link could be written anywhere, whatever its name says.
void require_nothing_below_a_link(const std::vector<ArchiveEntry>& entries, const Paths& paths) {
    std::set<std::string> leaves;
    for (const auto& entry : entries) {
        leaves.insert(paths.key(entry.name));
    }
    for (const auto& entry : entries) {
        for (auto end = entry.name.find('/'); end != std::string::npos;
             end = entry.name.find('/', end + 1)) {
            if (leaves.contains(paths.key(entry.name.substr(0, end)))) {
                throw unsafe(entry.name);
            }
        }
    }
}

} // namespace

std::string safe_entry_name(const std::string& name, Os os) {
    if (is_rooted(name) || std::ranges::any_of(name, [](char c) { return c >= '\0' && c < ' '; })) {
        return {};
    }
    Strings parts;
    for (auto& part : split_words(name, "/\\")) {
        if (part == ".." ? parts.empty()
                         : part != "." && os == Os::Windows && is_special_on_windows(part)) {
            return {};
        }
        if (part == "..") {
            parts.pop_back();
        } else if (part != ".") {
            parts.push_back(std::move(part));
        }
    }
    return parts.empty() ? "." : join(parts, "/");
}

std::string shared_top_folder(const std::vector<ArchiveEntry>& entries) {
    const std::string top =
        entries.empty() ? "" : std::string(before(entries.front().name, "/")) + "/";
    const auto is_inside = [&](const ArchiveEntry& entry) { return entry.name.starts_with(top); };
    return std::ranges::all_of(entries, is_inside) ? top : "";
}

std::vector<ArchiveEntry> guard_entries(std::vector<ArchiveEntry> entries, Os os) {
    for (auto& entry : entries) {
        make_safe(entry, os);
    }
    std::erase_if(entries, [](const ArchiveEntry& entry) { return entry.kind == Kind::Folder; });
    require_links_stay_in_top(entries);
    require_nothing_below_a_link(entries, Paths(os));
    return entries;
}

} // namespace cudoctor
