#include "fixes/addon_wheels.hpp"

#include <utility>

#include "base/lists.hpp"
#include "formats/python/dependency.hpp"

namespace cudoctor {
namespace {

using Kind = MakersWheels::Kind;

/// Replacing a build must leave the anchor alone, but a first install needs its dependencies.
InstallPackages installation(std::string requirement, Strings options, bool replaces,
                             const AnchorBuild& anchor) {
    return {.packages = {std::move(requirement)},
            .index_options = std::move(options),
            .reinstall = replaces,
            .with_dependencies = !replaces,
            .tool = anchor.tool};
}

Message name_of_build(const AddOn& addon, const AnchorBuild& anchor) {
    return anchor.cuda.known() ? Message("addon.cuda-anchor")
                                     .with("anchor", addon.anchor)
                                     .with("release", anchor.release)
                                     .with("cuda", anchor.cuda.first(2))
                               : Message("addon.cpu-anchor")
                                     .with("anchor", addon.anchor)
                                     .with("release", anchor.release);
}

/// Returns the first row that serves the anchor and may hold a wanted release, or null.
const MakersWheels* find_wheels(const AddOn& addon, const Dependency& wanted,
                                const WheelTarget& target) {
    return find_first(addon.wheels, [&](const MakersWheels& row) {
        const std::string offered = row.version.empty() ? row.releases : "==" + row.version;
        return row.serves(target) && wanted.overlaps({addon.package, offered});
    });
}

std::optional<InstallPackages> find_installation(const AddOn& addon, const std::string& specifiers,
                                                 bool replaces, const AnchorBuild& anchor) {
    const WheelTarget target{anchor.release, anchor.cuda, anchor.python, anchor.os,
                             anchor.new_cxx_abi};
    const MakersWheels* const row = find_wheels(addon, {addon.package, specifiers}, target);
    if (row == nullptr) {
        return std::nullopt;
    }
    const std::string address = row->address_for(target);
    if (row->kind == Kind::Wheel) {
        return installation(address, {}, replaces, anchor);
    }
    // Without --only-binary, a page that lacks the wheel would start a build from PyPI's source.
    return installation(addon.package + (specifiers.empty() ? row->releases : specifiers),
                        row->kind == Kind::Index
                            ? Strings{"--index-url", address}
                            : Strings{"--only-binary", addon.package, "--find-links", address},
                        replaces, anchor);
}

Fix wheel_steps(const AddOn& addon, const InstallPackages& install, const AnchorBuild& anchor) {
    return {{Message("addon.install-wheel")
                 .with("package", addon.package)
                 .with("build", name_of_build(addon, anchor)),
             Manual{command_of(install), true}}};
}

/// Returns the releases that the pairs give the anchor, or else the installed release.
std::string releases_to_keep(const AddOn& addon, const std::string& installed,
                             const Version& anchor) {
    const std::string paired = addon.releases_for(anchor);
    return paired.empty() && !installed.empty() ? "==" + std::string(before(installed, "+"))
                                                : paired;
}

} // namespace

Fix compile_steps(const AddOn& addon, const std::string& specifiers, bool replaces,
                  const AnchorBuild& anchor) {
    const Message compiler =
        anchor.os == Os::Windows ? Message("addon.msvc") : Message::verbatim("g++");
    const InstallPackages tools{.packages = {"setuptools", "wheel", "ninja", "packaging", "psutil"},
                                .tool = anchor.tool};
    Fix steps{{anchor.cuda.known() ? Message("addon.get-cuda-tools")
                                         .with("compiler", compiler)
                                         .with("cuda", anchor.cuda.first(2))
                                   : Message("addon.get-tools").with("compiler", compiler),
               Manual{command_of(tools), true}}};
    if (!addon.build_variables.empty()) {
        steps.push_back({Message("addon.set-variables").with("variables", addon.build_variables)});
    }
    // The cache may hold a wheel that was compiled for another release of the anchor.
    Strings options{"--no-build-isolation", "--no-cache-dir"};
    append(options, addon.on_pypi ? Strings{"--no-binary", addon.package} : Strings());
    const InstallPackages build =
        installation(addon.build.empty() ? addon.package + specifiers : addon.build,
                     std::move(options), replaces, anchor);
    steps.push_back({Message("addon.build")
                         .with("package", addon.package)
                         .with("build", name_of_build(addon, anchor)),
                     Manual{command_of(build), true}});
    return steps;
}

std::optional<InstallPackages>
makers_wheel(const AddOn& addon, const std::string& installed_version, const AnchorBuild& anchor) {
    const bool replaces = !installed_version.empty();
    const std::string paired = addon.releases_for(anchor.release);
    // Only a row that names its releases can vouch for the installed one.
    const bool names_releases = std::ranges::all_of(addon.wheels, [](const MakersWheels& row) {
        return !row.version.empty() || !row.releases.empty();
    });
    const std::string kept =
        names_releases ? releases_to_keep(addon, installed_version, anchor.release) : paired;
    auto install = find_installation(addon, kept, replaces, anchor);
    return install ? install : find_installation(addon, paired, replaces, anchor);
}

Fix makers_wheel_steps(const AddOn& addon, const std::string& installed_version,
                       const AnchorBuild& anchor) {
    const auto install = makers_wheel(addon, installed_version, anchor);
    return install
               ? wheel_steps(addon, *install, anchor)
               : compile_steps(addon, releases_to_keep(addon, installed_version, anchor.release),
                               !installed_version.empty(), anchor);
}

Fix new_addon_steps(const AddOn& addon, const std::string& specifiers, const AnchorBuild& anchor) {
    const auto install = find_installation(addon, specifiers, false, anchor);
    return install ? wheel_steps(addon, *install, anchor)
                   : compile_steps(addon, specifiers, false, anchor);
}

} // namespace cudoctor
