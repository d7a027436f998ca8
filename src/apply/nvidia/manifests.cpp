#include "apply/nvidia/manifests.hpp"

#include <nlohmann/json.hpp>

#include "apply/nvidia/archive_guard.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "collect/files/file_name.hpp"
#include "formats/json_limits.hpp"
#include "formats/python/index_page.hpp"
#include "tables/mirrors.hpp"

namespace cudoctor {
namespace {

using Json = nlohmann::json;

Failure malformed(const std::string& url, const std::string& fault) {
    return Failure(Message("install.bad-manifest").with("url", url).with("fault", fault));
}

/// Validates the entry's hash and name, because both become part of a local path.
RemoteFile read_file(const Json& entry, const std::string& folder, const std::string& url) {
    const auto path = entry.at("relative_path").get<std::string>();
    const Json& size = entry.at("size");
    const std::int64_t bytes = size.is_string() ? parse_integer(size.get<std::string>()).value_or(0)
                                                : size.get<std::int64_t>();
    const std::string sha256 = lower(entry.at("sha256").get<std::string>());
    if (path == "." || safe_entry_name(path, Os::Windows) != path) {
        throw malformed(url, "relative_path");
    }
    if (bytes <= 0 || !is_hex(sha256, sha256_bytes)) {
        throw malformed(url, bytes <= 0 ? "size" : "sha256");
    }
    return {folder + path, sha256, static_cast<std::uint64_t>(bytes)};
}

/// A platform has one archive, or one per CUDA major version. Returns the newest CUDA first.
std::vector<PublishedArchive> read_manifest(const std::string& text, const std::string& key, Os os,
                                            const std::string& folder, const std::string& url) {
    const std::string platform = os == Os::Windows ? "windows-x86_64" : "linux-x86_64";
    std::vector<PublishedArchive> archives;
    const std::string plain = decode_marked_text(text);
    if (is_past_json_limits(plain)) {
        throw cannot_read(url, FileError::TooLarge);
    }
    try {
        const Json manifest = Json::parse(plain);
        if (!manifest.contains(key) || !manifest[key].contains(platform)) {
            return archives;
        }
        const Json& component = manifest[key];
        const Json variants = component[platform].contains("relative_path")
                                  ? Json{{"", component[platform]}}
                                  : component[platform];
        const std::string licence = component.value("license_path", "");
        for (const auto& [name, entry] : variants.items()) {
            RemoteFile file = read_file(entry, folder, url);
            const Version cuda = name.empty() ? decode_name(file.url).build.cuda
                                              : Version::parse(after(name, "cuda"));
            archives.insert(archives.begin(),
                            {std::move(file), component.at("version").get<std::string>(), cuda,
                             licence.empty() ? "" : folder + licence});
        }
    } catch (const Json::exception& error) {
        throw malformed(url, error.what());
    }
    return archives;
}

std::optional<PublishedToolkit> read_toolkit_parts(const std::string& text, Os os,
                                                   const std::string& folder,
                                                   const std::string& url) {
    PublishedToolkit toolkit;
    for (const auto& part : toolkit_parts()) {
        std::vector<PublishedArchive> archives;
        for (const auto& key : part.keys) {
            append(archives, read_manifest(text, key, os, folder, url));
        }
        if (!archives.empty()) {
            toolkit.parts.push_back({part.keys.front(), archives.front().file});
            toolkit.licence_url =
                toolkit.licence_url.empty() ? archives.front().licence_url : toolkit.licence_url;
        } else if (part.is_required) {
            return std::nullopt;
        }
    }
    return toolkit;
}

bool is_below(const Version& version, const Version& limit) {
    return !limit.known() || version < limit;
}

} // namespace

Strings Manifests::folders() const {
    const std::string& mirror = context_->download.mirror;
    if (const MirrorSet* const set = find_mirror_set(mirror); set != nullptr || mirror.empty()) {
        if (source_->unpacks_wheel) {
            return {(set != nullptr ? set->nvidia : nvidia_package_index()) + "/"};
        }
        return {(set != nullptr ? set->archives : nvidia_download_site()) + "/" + source_->folder +
                "/"};
    }
    const std::string top = mirror.substr(0, mirror.find_last_not_of('/') + 1) + "/";
    if (source_->unpacks_wheel) {
        return {top, top + "simple/"};
    }
    return {top + source_->folder + "/", top + "compute/" + source_->folder + "/", top};
}

const std::string& Manifests::document(const std::string& url) {
    if (!documents_.contains(url)) {
        documents_[url] = download_text(*context_, url).value_or("");
    }
    return documents_[url];
}

std::vector<Version> Manifests::releases_in(const std::string& folder, const Version& wanted) {
    constexpr std::string_view mark = "redistrib_";
    std::vector<Version> releases;
    for (std::string_view rest = after(document(folder), mark); !rest.empty();
         rest = after(rest, mark)) {
        if (const Version release = Version::parse(rest);
            rest.starts_with(release.text() + ".json")) {
            add_once(releases, release);
        }
    }
    if (releases.empty()) {
        releases = source_->releases;
        if (wanted.size() > 1) {
            add_once(releases,
                     wanted.size() == 2 ? Version{wanted.major(), wanted.minor(), 0} : wanted);
        }
    }
    return releases_matching(std::move(releases), wanted);
}

std::optional<PublishedArchive> Manifests::find_wheel(const Version& wanted, const Version& cuda,
                                                      const Version& limit) {
    const std::string package = package_for_cuda(*source_, wanted, cuda.major()) + "-libs";
    std::optional<PublishedArchive> newest;
    for (const auto& folder : folders()) {
        const std::string page = folder + package + "/";
        for (const auto& wheel : read_index_page(newest ? "" : document(page), page)) {
            const BuildFacts build = decode_name(wheel.name).build;
            const Version version = Version::parse(build.version);
            if (build.os == context_->host->facts().os && build.architecture == Architecture::X64 &&
                version.first(wanted.size()) == wanted && is_below(version, limit) &&
                (!newest || version >= Version::parse(newest->version))) {
                newest = {{wheel.url, wheel.sha256}, build.version, cuda.first(1)};
            }
        }
    }
    if (newest) {
        newest->file.size = download_size_of(*context_, newest->file.url).value_or(0);
    }
    return newest;
}

std::optional<PublishedToolkit> Manifests::find_toolkit(const Version& wanted) {
    for (const auto& folder : folders()) {
        for (const auto& release : releases_in(folder, wanted)) {
            const std::string url = folder + "redistrib_" + release.text() + ".json";
            if (auto toolkit = document(url).empty()
                                   ? std::nullopt
                                   : read_toolkit_parts(document(url), context_->host->facts().os,
                                                        folder, url)) {
                toolkit->release = release;
                return toolkit;
            }
        }
    }
    return std::nullopt;
}

std::optional<PublishedArchive> Manifests::find(const Version& wanted, const Version& cuda,
                                                const Version& limit) {
    if (source_->unpacks_wheel) {
        return find_wheel(wanted, cuda, limit);
    }
    for (const auto& folder : folders()) {
        for (const auto& release : releases_in(folder, wanted)) {
            const std::string url = folder + "redistrib_" + release.text() + ".json";
            const bool other_cuda =
                source_->part_of_cuda && cuda.known() && release.major() != cuda.major();
            if (other_cuda || !is_below(release, limit) || document(url).empty()) {
                continue;
            }
            for (auto& archive : read_manifest(document(url), source_->key,
                                               context_->host->facts().os, folder, url)) {
                if (source_->part_of_cuda) {
                    archive.cuda = release.first(2);
                } else if (Version::parse(archive.version).first(wanted.size()) != wanted) {
                    continue;
                }
                if (!cuda.known() || !archive.cuda.known() ||
                    archive.cuda.major() == cuda.major()) {
                    return std::move(archive);
                }
            }
        }
    }
    return std::nullopt;
}

} // namespace cudoctor
