#include "collect/machine/system.hpp"

#include <algorithm>
#include <array>

#include "base/credentials.hpp"
#include "base/lists.hpp"
#include "tables/breaks.hpp"

namespace cudoctor {
namespace {

std::optional<Shell> shell_of_program(std::string_view program) {
    const std::string name = lower(trim(program, "-")); // A login shell is "-bash".
    const std::string_view base = before(name, ".exe");
    if (base == "pwsh" || base == "powershell_ise") {
        return Shell::PowerShell;
    }
    return parse_enum<Shell>(base);
}

/// Replaces %NAME% as Windows does for a new terminal; an unknown name stays as it is.
std::string expand_variables(std::string_view text, const NamedValues& variables) {
    std::string result;
    while (has_text(text, "%")) {
        result += before(text, "%");
        text = after(text, "%");
        const std::string_view name = before(text, "%");
        const auto* variable = find_first(
            variables, [&](const auto& v) { return equal_ignoring_case(v.first, name); });
        if (variable != nullptr && has_text(text, "%")) {
            result += variable->second;
            text = after(text, "%");
        } else {
            result += '%';
        }
    }
    return result.append(text);
}

constexpr const char* machine_variables =
    R"(HKLM\SYSTEM\CurrentControlSet\Control\Session Manager\Environment)";
constexpr const char* user_variables = R"(HKCU\Environment)";

Strings read_saved_path(const Host& host, const std::string& key) {
    NamedValues variables = host.registry_values(user_variables);
    append(variables, host.registry_values(machine_variables));
    append(variables, host.facts().environment);
    return split_words(expand_variables(host.registry_value(key, "Path"), variables), ";");
}

/// Each entry is a path and two sizes. With "?:", no sizes or two zeros, Windows picks the size.
std::optional<std::int64_t> read_page_file_limit(const Host& host) {
    const NamedValues settings = host.registry_values(
        R"(HKLM\SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management)");
    const auto* files =
        find_first(settings, [](const auto& value) { return value.first == "PagingFiles"; });
    if (files == nullptr) {
        return std::nullopt;
    }
    std::int64_t total = 0;
    for (const auto& entry : split_lines(files->second)) {
        const std::int64_t largest = parse_integer(entry.substr(entry.rfind(' ') + 1)).value_or(0);
        if (largest <= 0) {
            return std::nullopt;
        }
        total += largest;
    }
    return total;
}

} // namespace

Shell detect_shell(const Host& host) {
    for (const auto& program : host.ancestor_processes()) {
        if (const auto shell = shell_of_program(program)) {
            return *shell;
        }
    }
    if (host.is_windows()) {
        // Git Bash starts programs through a process that has already exited.
        return host.variable("MSYSTEM") ? Shell::Bash : Shell::Cmd;
    }
    return shell_of_program(host.paths().name(host.variable_text("SHELL"))).value_or(Shell::Bash);
}

bool bears_on_diagnosis(const std::string& name) {
    constexpr std::array<std::string_view, 13> exact{"path",
                                                     "kmp_duplicate_lib_ok",
                                                     "paddle_pdx_cache_home",
                                                     "paddle_ocr_base_dir",
                                                     "ld_library_path",
                                                     "ld_preload",
                                                     "virtual_env",
                                                     "conda_prefix",
                                                     "pythonpath",
                                                     "pythonnousersite",
                                                     "pythonuserbase",
                                                     "pythonhome",
                                                     "nvidia_visible_devices"};
    const std::string key = lower(name);
    // Another product's name may start with "cud" too, and its variables may hold secrets.
    const auto is_waiver = [&](const KnownBreak& known) { return known.unless_variable == name; };
    return contains(exact, key) ||
           (!name.empty() && std::ranges::any_of(known_breaks(), is_waiver)) ||
           (!names_credential(key) &&
            (key.starts_with("cud") || (key.starts_with("flags_") && key.ends_with("_dir"))));
}

bool names_toolkit(std::string_view variable) {
    const std::string key = lower(variable);
    return key == "cuda_home" || key == "cuda_root" || key == "cuda_path" ||
           key.starts_with("cuda_path_v");
}

Strings read_machine_path(const Host& host) { return read_saved_path(host, machine_variables); }

Strings find_silent_entries(const Host& host) {
    Strings entries = read_machine_path(host);
    append(entries, read_saved_path(host, user_variables));
    for (const auto& [name, value] : host.facts().environment) {
        if (bears_on_diagnosis(name) || name == "HOME") {
            append(entries, host.paths().split_list(value));
        }
    }
    for (auto& entry : entries) {
        entry = std::string(trim(entry, " \""));
    }
    std::ranges::sort(entries); // Sorting puts a folder before its subfolders.
    return host.unresponsive_folders(entries);
}

System collect_system(const Host& host) {
    const HostFacts& facts = host.facts();
    System system{.os = facts.os,
                  .architecture = facts.architecture,
                  .lacks_avx = facts.lacks_avx,
                  .glibc = facts.glibc,
                  .shell = detect_shell(host),
                  .current_folder = facts.current_folder,
                  .home = host.variable_text(host.is_windows() ? "USERPROFILE" : "HOME")};
    if (host.is_windows()) {
        system.saved_path = read_machine_path(host);
        append(system.saved_path, read_saved_path(host, user_variables));
        system.page_file_mib = read_page_file_limit(host);
    } else {
        system.wsl = has_text(lower(host.kernel_text("/proc/sys/kernel/osrelease")), "microsoft");
        system.has_wsl_driver = system.wsl && host.is_file("/usr/lib/wsl/lib/libcuda.so.1");
        system.container = host.is_file("/.dockerenv") || host.is_file("/run/.containerenv") ||
                           host.variable("KUBERNETES_SERVICE_HOST").has_value();
        system.has_apt = host.is_file("/usr/bin/apt-get");
    }
    for (const auto& [name, value] : facts.environment) {
        if (bears_on_diagnosis(name)) {
            system.variables.push_back({name, value,
                                        names_toolkit(name) && !value.empty() &&
                                            host.unresponsive_folders({value}).empty() &&
                                            !host.is_folder(value)});
        }
    }
    std::ranges::sort(system.variables, {}, &Variable::name);
    return system;
}

} // namespace cudoctor
