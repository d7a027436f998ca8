#include "collect/files/folders.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/encoding.hpp"
#include "collect/files/file_name.hpp"
#include "collect/files/identity.hpp"
#include "collect/files/library.hpp"
#include "collect/files/reconcile.hpp"
#include "formats/signature.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

bool may_be_unpacked(const Host& host, const std::string& folder) {
    const auto has = [&](const std::string& path) {
        return host.kind(host.paths().join(folder, path)) != EntryKind::Missing;
    };
    return (has("version.txt") && has("paddle")) ||
           std::ranges::any_of(version_headers(), [&](const VersionHeader& header) {
               return has("include/" + header.file);
           });
}

} // namespace

std::optional<Strings> files_under(const Host& host, const std::string& folder,
                                   const std::function<bool(const std::string&)>& enter,
                                   Strings* unread) {
    std::map<std::string, std::string> files; // The keys are real paths.
    std::set<std::string> entered{host.real_path(folder)};
    std::size_t count = 0;
    for (Strings waiting{folder}; !waiting.empty();) {
        const Strings entries = host.entries(waiting.back());
        if (unread != nullptr && entries.empty() && !host.list(waiting.back())) {
            unread->push_back(waiting.back());
        }
        waiting.pop_back();
        count += entries.size();
        if (count > folder_entry_limit) {
            return std::nullopt;
        }
        for (const auto& path : entries) {
            if (host.is_file(path)) {
                // The later name wins, since libcudnn.so.8.6.0 tells more than libcudnn.so.
                files[host.real_path(path)] = path;
            } else if (!host.is_folder(path)) {
                if (unread != nullptr) {
                    unread->push_back(path);
                }
            } else if (entered.insert(host.real_path(path)).second && (!enter || enter(path))) {
                waiting.push_back(path);
            }
        }
    }
    Strings paths;
    for (auto& [real, path] : files) {
        paths.push_back(std::move(path));
    }
    std::ranges::sort(paths);
    return paths;
}

Message too_many_files(const std::string& folder) {
    return Message("inspect.too-many-files")
        .with("path", folder)
        .with("limit", static_cast<std::int64_t>(folder_entry_limit));
}

std::optional<InspectedFile> inspect_unpacked(const Host& host, const std::string& folder) {
    if (!may_be_unpacked(host, folder)) {
        return std::nullopt;
    }
    const std::string name = host.paths().name(folder);
    InspectedFile result{
        .path = folder, .name = name, .kind = FileKind::Archive, .named = decode_name(name)};
    Contents contents;
    const auto name_within = [&](const std::string& path) {
        return std::string(trim(replace_all(path.substr(folder.size()), "\\", "/"), "/"));
    };
    Strings unread;
    for (const auto& path : files_under(host, folder, {}, &unread).value_or(Strings())) {
        const std::string inner = name_within(path);
        ++result.entries;
        if (const auto file = telling_size(inner) > 0 ? host.open(path) : FileError::Missing) {
            const std::string start = read_start(**file, telling_size(inner)).value_or("");
            contents.add_start(inner, decode_marked_text(start));
        }
        if (const auto file = names_library(inner) ? host.open(path) : FileError::WrongFormat) {
            auto library = read_library(inner, **file);
            if (!library && library.error() == FileError::Truncated) {
                result.integrity = Integrity::CutShort;
                result.faults.push_back({Fault::Kind::NoEnd, inner});
            }
            contents.add_library(std::move(library));
        } else if (names_library(inner)) {
            unread.push_back(path);
        }
    }
    for (const auto& path : unread) {
        result.faults.push_back({Fault::Kind::Unreadable, name_within(path)});
    }
    identify_package(std::move(contents), result);
    if (result.build.product.empty()) {
        return std::nullopt;
    }
    reconcile(result);
    return result;
}

} // namespace cudoctor
