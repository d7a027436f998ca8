#include "fixes/system_packages.hpp"

#include "base/lists.hpp"
#include "tables/system_libraries.hpp"

namespace cudoctor {

Strings apt_command(const System& system, const Strings& packages) {
    Strings command = system.container ? Strings() : Strings{"sudo"};
    append(command, {"apt-get", "install"});
    append(command, packages);
    return system.has_apt ? command : Strings();
}

std::optional<FixStep> system_package_step(const System& system, const std::string& library) {
    const auto known = find_system_library(library);
    if (known && system.os == Os::Windows) {
        return known->on_windows ? std::optional(FixStep{*known->on_windows}) : std::nullopt;
    }
    if (!known || known->debian.empty()) {
        return std::nullopt;
    }
    std::vector<Message> names;
    for (const auto& [distribution, package] :
         {std::pair("Debian", known->debian), std::pair("Ubuntu", known->ubuntu),
          std::pair("Fedora", known->fedora), std::pair("conda", known->conda)}) {
        if (!package.empty()) {
            names.push_back(
                Message("fix.package-in").with("package", package).with("system", distribution));
        }
    }
    // Ubuntu's renamed packages also answer to Debian's names.
    return FixStep{Message("fix.named-system-package")
                       .with("name", known->title.empty() ? library : known->title)
                       .with("packages", Message::list(std::move(names))),
                   Manual{apt_command(system, {known->debian})}};
}

} // namespace cudoctor
