#include "model/json/manifest.hpp"

#include <stdexcept>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "base/unreadable.hpp"
#include "formats/json_limits.hpp"
#include "model/json/snapshot_json.hpp"
#include "tables/cuda.hpp"

namespace cudoctor {
namespace {

Json version_json(const Version& version) {
    return version.known() ? Json(version.text()) : Json();
}

/// Reads an object's fields. Throws std::invalid_argument with the key of an invalid field.
class Fields {
public:
    explicit Fields(const Json& object) : object_(&object) {}

    const Json& of_kind(const char* key, Json::value_t kind) const {
        const auto found = object_->find(key);
        if (found == object_->end() || found->type() != kind) {
            throw std::invalid_argument(key);
        }
        return *found;
    }
    bool has(const char* key) const { return object_->contains(key) && !(*object_)[key].is_null(); }

    const Json& list(const char* key) const { return of_kind(key, Json::value_t::array); }
    bool flag(const char* key) const { return of_kind(key, Json::value_t::boolean).get<bool>(); }
    std::string text(const char* key) const {
        return of_kind(key, Json::value_t::string).get<std::string>();
    }

    Version version(const char* key) const {
        Version version = Version::parse(text(key));
        return version.known() ? version : throw std::invalid_argument(key);
    }
    Version optional_version(const char* key) const { return has(key) ? version(key) : Version(); }

    std::string sha256(const char* key) const {
        std::string digest = lower(text(key));
        return is_hex(digest, sha256_bytes) ? digest : throw std::invalid_argument(key);
    }

    template <typename Enum>
    Enum keyword(const char* key) const {
        const auto value = parse_enum<Enum>(text(key));
        return value ? *value : throw std::invalid_argument(key);
    }

    /// Rejects a path that could lead out of the bundle.
    std::string path(const char* key, Os os) const {
        std::string path = text(key);
        const Strings parts = split(os == Os::Windows ? replace_all(path, "\\", "/") : path, '/');
        const bool drive = os == Os::Windows && has_text(path, ":");
        return drive || contains(parts, "") || contains(parts, "..") || path.empty()
                   ? throw std::invalid_argument(key)
                   : path;
    }

private:
    const Json* object_;
};

Requirements needs_from(const Fields& top) {
    Requirements needs{.os = top.keyword<Os>("os"),
                       .architecture = top.keyword<Architecture>("architecture"),
                       .glibc = top.optional_version("glibc"),
                       .avx = top.flag("avx"),
                       .uses_gpu = top.flag("uses_gpu"),
                       .imports_driver = top.flag("imports_driver"),
                       .cuda = top.optional_version("cuda"),
                       .ranges = std::vector<GpuRange>()};
    if (needs.uses_gpu) {
        for (const auto& entry : top.list("gpus")) {
            const Fields range(entry);
            needs.ranges->push_back(
                {range.version("from"), range.optional_version("to"), range.flag("ptx")});
        }
    }
    return needs;
}

BundleManifest manifest_from(const Fields& top) {
    BundleManifest manifest{.made_by = top.text("made_by"), .needs = needs_from(top)};
    const Os os = manifest.needs.os.value();
    manifest.start = top.path("start", os);
    manifest.program = top.path("program", os);
    for (const auto& name : top.list("site_libraries")) {
        manifest.site_libraries.push_back(name.is_string()
                                              ? name.get<std::string>()
                                              : throw std::invalid_argument("site_libraries"));
    }
    for (const auto& entry : top.list("files")) {
        const Fields file(entry);
        manifest.files.push_back(
            {file.path("path", os), file.keyword<BundledFile::Role>("role"),
             file.of_kind("size", Json::value_t::number_unsigned).get<std::uint64_t>(),
             file.sha256("sha256"), file.has("link") ? file.path("link", os) : ""});
    }
    if (find_first(manifest.files,
                   [&](const BundledFile& f) { return f.path == manifest.program; }) == nullptr) {
        throw std::invalid_argument("files");
    }
    return manifest;
}

} // namespace

Json manifest_json(const BundleManifest& manifest) {
    const Requirements& needs = manifest.needs;
    Json json{{"bundle_version", bundle_version},
              {"made_by", manifest.made_by},
              {"start", manifest.start},
              {"program", manifest.program},
              {"os", name_of(needs.os.value())},
              {"architecture", name_of(needs.architecture)},
              {"glibc", version_json(needs.glibc)},
              {"avx", needs.avx},
              {"uses_gpu", needs.uses_gpu},
              {"imports_driver", needs.imports_driver},
              {"cuda", version_json(needs.cuda)},
              {"minimum_driver",
               version_json(needs.cuda.known() ? minimum_driver_for(needs.cuda, needs.os.value())
                                               : Version())},
              {"gpus", needs.uses_gpu ? Json::array() : Json()},
              {"site_libraries", manifest.site_libraries},
              {"files", Json::array()}};
    for (const auto& [from, to, ptx] : needs.ranges.value()) {
        json["gpus"].push_back({{"from", from.text()}, {"to", version_json(to)}, {"ptx", ptx}});
    }
    for (const auto& [path, role, size, sha256, link] : manifest.files) {
        json["files"].push_back({{"path", path},
                                 {"role", name_of(role)},
                                 {"size", size},
                                 {"sha256", sha256.empty() ? Json() : Json(sha256)},
                                 {"link", link.empty() ? Json() : Json(link)}});
    }
    return json;
}

std::string manifest_text(const BundleManifest& manifest) {
    return manifest_json(manifest).dump(2, ' ', true) + "\n";
}

Result<BundleManifest> parse_manifest(std::string_view text, const std::string& path) {
    if (is_past_json_limits(text)) {
        return unreadable(path, FileError::TooLarge);
    }
    try {
        const Json json = Json::parse(text);
        const Fields top(json);
        const Json& version = top.of_kind("bundle_version", Json::value_t::number_unsigned);
        if (version > bundle_version) {
            return Message("bundle.manifest-too-new")
                .with("path", path)
                .with("version", version.dump());
        }
        return manifest_from(top);
    } catch (const Json::exception&) {
        return Message("bundle.manifest-not-json").with("path", path);
    } catch (const std::invalid_argument& wrong) {
        return Message("bundle.manifest-damaged").with("path", path).with("key", wrong.what());
    }
}

} // namespace cudoctor
