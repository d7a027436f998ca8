#include "render/report_pages.hpp"

namespace cudoctor {
namespace {

std::string describe_system(const System& system) {
    Strings parts{system.os == Os::Windows ? "Windows" : "Linux",
                  std::string(name_of(system.architecture))};
    if (system.glibc.known()) {
        parts.push_back("glibc " + system.glibc.text());
    }
    if (system.wsl) {
        parts.emplace_back("WSL");
    }
    if (system.container) {
        parts.emplace_back("container");
    }
    parts.emplace_back(name_of(system.shell));
    return join(parts, ", ");
}

} // namespace

std::vector<DetailSection> report_details(const Snapshot& snapshot) {
    DetailSection system{Message("report.system"), {describe_system(snapshot.system)}};
    for (const auto& variable : snapshot.system.variables) {
        const bool is_list = lower(variable.name).ends_with("path");
        const Strings entries = is_list ? snapshot.paths().split_list(variable.value) : Strings();
        system.lines.push_back(variable.name + "=" + (entries.size() > 1 ? "" : variable.value));
        for (const auto& entry : entries.size() > 1 ? entries : Strings()) {
            system.lines.push_back("    " + entry);
        }
    }
    DetailSection packages{Message("report.packages")};
    if (snapshot.python) {
        for (const auto& package : snapshot.python->packages) {
            packages.lines.push_back(package.name + "==" + package.version);
        }
    }
    std::vector<DetailSection> sections{system, packages};
    std::erase_if(sections, [](const DetailSection& section) { return section.lines.empty(); });
    return sections;
}

} // namespace cudoctor
