#include "os/host.hpp"

#ifdef _M_X64
#include <intrin.h>
#endif

#include <algorithm>
#include <array>

#include "base/encoding.hpp"
#include "os/text_encoding.hpp"

namespace cudoctor {

std::string Host::absolute(std::string_view path) const {
    return paths().absolute(path, facts_.current_folder);
}

std::string Host::system32() const { return paths().join(facts_.windows_folder, "System32"); }

std::optional<std::string> Host::variable(std::string_view name) const {
    for (const auto& [key, value] : facts_.environment) {
        if (is_windows() ? equal_ignoring_case(key, name) : key == name) {
            return value;
        }
    }
    return std::nullopt;
}

NamedValues Host::environment_with(std::string_view name, std::optional<std::string> value) const {
    NamedValues environment = facts_.environment;
    std::erase_if(environment, [&](const auto& variable) {
        return is_windows() ? equal_ignoring_case(variable.first, name) : variable.first == name;
    });
    if (value) {
        environment.emplace_back(name, std::move(*value));
    }
    return environment;
}

std::string Host::registry_value(const std::string& key, std::string_view name) const {
    for (const auto& [value_name, value] : registry_values(key)) {
        if (equal_ignoring_case(value_name, name)) {
            return value;
        }
    }
    return {};
}

Strings Host::search_path() const {
    const std::string path = variable_text("PATH");
    unresponsive_folders(paths().split_list(replace_all(path, "\"", "")));
    return paths().split_list(path);
}

std::string Host::find_on_path(std::string_view name) const {
    for (const auto& entry : search_path()) {
        if (std::string path = paths().join(absolute(trim(entry, "\"")), name); is_file(path)) {
            return path;
        }
    }
    return {};
}

Strings Host::entries(const std::string& folder, std::string_view prefix,
                      std::string_view suffix) const {
    Strings found;
    if (folder.empty()) {
        return found;
    }
    const std::string start = lower(prefix);
    const std::string end = lower(suffix);
    for (const auto& name : list(folder).value_or({})) {
        const std::string key = lower(name);
        if (key.starts_with(start) && key.ends_with(end)) {
            found.push_back(paths().join(folder, name));
        }
    }
    std::ranges::sort(found);
    return found;
}

FileResult<std::string> Host::read_bytes(const std::string& path) const {
    constexpr std::uint64_t size_limit = std::uint64_t{16} << 20U;
    const auto file = open(path);
    if (!file) {
        return file.error();
    }
    if ((*file)->size() > size_limit) {
        return FileError::TooLarge;
    }
    std::string bytes((*file)->size(), '\0');
    if (!(*file)->read_at(0, bytes)) {
        return FileError::ReadFailed;
    }
    return bytes;
}

FileResult<std::string> Host::read_text(const std::string& path) const {
    const auto bytes = read_bytes(path);
    if (!bytes) {
        return bytes.error();
    }
    return to_text(*bytes).text;
}

FileResult<std::string> Host::read_local_text(const std::string& path) const {
    const auto bytes = read_bytes(path);
    if (!bytes) {
        return bytes.error();
    }
    const std::string text = decode_marked_text(*bytes);
    return is_valid_utf8(text) ? text : from_system_code_page(text);
}

bool processor_lacks_avx() {
#if defined(__GNUC__) && defined(__x86_64__)
    return !__builtin_cpu_supports("avx");
#elif defined(_M_X64)
    std::array<int, 4> registers{};
    __cpuid(registers.data(), 1);
    constexpr int avx_and_its_switch = 3 << 27;
    return (registers[2] & avx_and_its_switch) != avx_and_its_switch || (_xgetbv(0) & 6U) != 6U;
#else
    return false;
#endif
}

} // namespace cudoctor
