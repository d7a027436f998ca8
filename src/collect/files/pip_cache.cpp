// The layout follows pip/_internal/network/cache.py and pip/_vendor/cachecontrol/serialize.py.
#include "collect/files/folders.hpp"
#include "collect/files/inspect.hpp"
#include "formats/byte_source.hpp"
#include "formats/signature.hpp"

namespace cudoctor {
namespace {

/// A later file overrides an earlier one.
Strings configuration_files(const Host& host) {
    const Paths paths = host.paths();
    const auto in = [&](std::string_view variable, std::string_view tail) {
        const std::string folder = host.variable_text(variable);
        return folder.empty() ? "" : paths.join(folder, tail);
    };
    if (host.is_windows()) {
        return {in("ProgramData", "pip/pip.ini"), in("USERPROFILE", "pip/pip.ini"),
                in("APPDATA", "pip/pip.ini"),     in("CONDA_PREFIX", "pip.ini"),
                in("VIRTUAL_ENV", "pip.ini"),     host.variable_text("PIP_CONFIG_FILE")};
    }
    const std::string xdg = in("XDG_CONFIG_HOME", "pip/pip.conf");
    return {"/etc/pip.conf",
            in("HOME", ".pip/pip.conf"),
            xdg.empty() ? in("HOME", ".config/pip/pip.conf") : xdg,
            in("CONDA_PREFIX", "pip.conf"),
            in("VIRTUAL_ENV", "pip.conf"),
            host.variable_text("PIP_CONFIG_FILE")};
}

std::string configured_cache(const Host& host) {
    std::string folder;
    for (const auto& file : configuration_files(host)) {
        for (const auto& line : split_lines(host.read_local_text(file).value_or(""))) {
            const auto [key, value] = split_pair(line, '=');
            if (normal_package_name(key) == "cache-dir") {
                folder = value;
            }
        }
    }
    return folder;
}

/// Before pip 23.3 a response is one MessagePack map, which starts with the body.
ByteRange body_of_old_entry(const std::string& start, std::uint64_t size) {
    constexpr std::string_view key = "\244body";
    constexpr std::size_t key_within = 32;
    constexpr std::uint8_t binary_8 = 0xC4;
    const std::size_t at = start.find(key);
    if (!start.starts_with("cc=4,") || at > key_within) {
        return {};
    }
    std::size_t offset = at + key.size();
    const unsigned width_code = unsigned{little_endian<std::uint8_t>(start, offset++)} - binary_8;
    if (width_code > 2) {
        return {};
    }
    std::uint64_t length = 0;
    for (unsigned i = 0; i < (1U << width_code); ++i) {
        length = (length << 8U) | little_endian<std::uint8_t>(start, offset++);
    }
    // pip itself discards an entry that it cannot unpack.
    return offset + length <= size ? ByteRange{offset, length} : ByteRange();
}

std::optional<InspectedFile> inspect_entry(const Host& host, const std::string& path,
                                           const Progress& progress) {
    if (path.ends_with(set_aside_ending)) {
        return std::nullopt;
    }
    const auto file = host.open(path);
    if (!file) {
        return InspectedFile{.path = path, .name = path, .faults = {{Fault::Kind::Unreadable}}};
    }
    const bool is_built_wheel = path.ends_with(".whl");
    ByteRange range{0, (*file)->size()};
    if (!is_built_wheel && !path.ends_with(".body")) {
        range = body_of_old_entry(read_start(**file).value_or(""), range.size);
    }
    const auto body = view_of(**file, range);
    InspectedFile entry =
        inspect_file(path, is_built_wheel ? host.paths().name(path) : "", *body, progress);
    // The entries of unknown kind are the pages of package indexes.
    return entry.kind == FileKind::Unknown ? std::nullopt : std::optional(std::move(entry));
}

std::string find_pip_cache(const Host& host) {
    const Paths paths = host.paths();
    const std::string home = host.variable_text(host.is_windows() ? "USERPROFILE" : "HOME");
    std::string folder = host.variable_text("PIP_CACHE_DIR");
    if (folder.empty()) {
        folder = configured_cache(host);
    }
    if (!folder.empty()) {
        return host.absolute(folder.starts_with('~') ? home + folder.substr(1) : folder);
    }
    if (host.is_windows()) {
        return paths.join(host.variable_text("LOCALAPPDATA"), "pip/Cache");
    }
    const std::string caches = host.variable_text("XDG_CACHE_HOME");
    return paths.join(caches.empty() ? paths.join(home, ".cache") : caches, "pip");
}

} // namespace

Result<Inspection> inspect_pip_caches(const Host& host, const Strings& items,
                                      const Progress& progress) {
    Inspection inspection;
    for (const auto& item : items.empty() ? Strings{find_pip_cache(host)} : items) {
        const std::string folder = host.absolute(item);
        if (!items.empty() && !host.is_folder(folder)) {
            return Message("inspect.no-cache-folder").with("path", folder);
        }
        inspection.pip_caches.push_back(folder);
        for (const char* part : {"http", "http-v2", "wheels"}) {
            const auto paths = files_under(host, host.paths().join(folder, part));
            if (!paths) {
                return too_many_files(folder);
            }
            for (const auto& path : *paths) {
                if (auto entry = inspect_entry(host, path, progress)) {
                    entry->in_pip_cache = true;
                    entry->libraries.clear();
                    inspection.files.push_back(std::move(*entry));
                }
            }
        }
    }
    return inspection;
}

} // namespace cudoctor
