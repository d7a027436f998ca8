#include "collect/python/startup_hook.hpp"

#include "base/lists.hpp"

namespace cudoctor {
namespace {

/// The checksum is the file as one number modulo a prime, which Python computes without imports.
std::string checksum_of(const Host& host, const std::string& path) {
    constexpr std::uint64_t prime = 4294967291;
    const auto bytes = host.read_bytes(path);
    if (!bytes) {
        return "none";
    }
    std::uint64_t rest = 0;
    for (const char byte : *bytes) {
        rest = ((rest << 8U) | static_cast<std::uint8_t>(byte)) % prime;
    }
    return std::to_string(rest);
}

} // namespace

std::vector<HookSection> read_hook_sections(Collector& collector, const std::string& site) {
    const Paths paths = collector.paths();
    if (!collector.host().is_file(paths.join(site, hook_starter_name)) ||
        !collector.host().is_file(paths.join(site, hook_program_name))) {
        return {};
    }
    std::vector<HookSection> sections(1);
    bool holds = true;
    for (const auto& line : split_lines(collector.text(paths.join(site, hook_list_name)))) {
        const std::string_view kind = before(line, "\t");
        const std::string name(before(after(line, "\t"), "\t"));
        const std::string path = paths.absolute(after(after(line, "\t"), "\t"), site);
        if (kind == "for") {
            sections.push_back({name});
            holds = true;
        } else if (!holds) {
            continue;
        } else if (kind == "while" && checksum_of(collector.host(), path) != name) {
            sections.pop_back();
            holds = false;
        } else if (kind == "while") {
            sections.back().witnesses.push_back(path);
        } else if (kind == "folder") {
            sections.back().rows.folders.push_back(path);
        } else if (kind == "variable") {
            sections.back().rows.variables.push_back({name, path});
        } else if (kind == "preload") {
            sections.back().rows.preloads.push_back({name, path});
        }
    }
    return sections;
}

StartupHook read_startup_hook(Collector& collector, const std::string& site) {
    StartupHook hook;
    for (auto& section : read_hook_sections(collector, site)) {
        append(hook.folders, std::move(section.rows.folders));
        append(hook.variables, std::move(section.rows.variables));
        append(hook.preloads, std::move(section.rows.preloads));
    }
    return hook;
}

std::string startup_hook_text(const Host& host, const std::vector<HookSection>& sections,
                              const Python& python) {
    const Paths paths = host.paths();
    std::string text = "format\t2\t\n";
    const auto add = [&](const std::string& kind, const std::string& name,
                         const std::string& path) {
        const bool inside = !path.empty() && paths.is_within(path, python.prefix);
        text += join({kind, name, inside ? paths.relative(path, python.site) : path}, "\t") + "\n";
    };
    for (const auto& [module, witnesses, rows] : sections) {
        if (rows.folders.empty() && rows.variables.empty() && rows.preloads.empty()) {
            continue;
        }
        add("for", module, "");
        for (const auto& path : witnesses) {
            add("while", checksum_of(host, path), path);
        }
        for (const auto& folder : rows.folders) {
            add("folder", "PATH", folder);
        }
        for (const auto& [name, folder] : rows.variables) {
            add("variable", name, folder);
        }
        for (const auto& [importer, library] : rows.preloads) {
            add("preload", importer, library);
        }
    }
    return text;
}

} // namespace cudoctor
