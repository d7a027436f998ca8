#include "fixes/addon_wheels.hpp"

#include <utility>

#include "base/lists.hpp"
#include "formats/python/dependency.hpp"

namespace cudoctor {
namespace {

using Kind = MakersWheels::Kind;

/// Returns the row's own spelling of the anchor's CUDA, or nullopt if the row has no such build.
std::optional<std::string> cuda_in(const MakersWheels& row, const Version& cuda) {
    if (row.cudas.empty()) {
        return cuda.first(2).text();
    }
    const std::string* const found = find_first(row.cudas, [&](const std::string& text) {
        const Version listed = Version::parse(text);
        return listed.known() == cuda.known() && cuda.first(listed.size()) == listed;
    });
    return found != nullptr ? std::optional(*found) : std::nullopt;
}

bool serves(const MakersWheels& row, const AnchorBuild& anchor) {
    const Version python = anchor.python.first(2);
    return row.os.value_or(anchor.os) == anchor.os && anchor.release.known() &&
           Dependency{"", row.anchor}.allows(anchor.release.text()) && cuda_in(row, anchor.cuda) &&
           (!row.first_python.known() || (row.first_python <= python && python <= row.last_python));
}

std::string address_of(const MakersWheels& row, const AnchorBuild& anchor) {
    const auto digits = [](const Version& version) {
        return replace_all(version.first(2).text(), ".", "");
    };
    const std::vector<std::pair<std::string_view, std::string>> values{
        {"{version}", row.version},
        {"{anchor}", anchor.release.first(2).text()},
        {"{cuda}", cuda_in(row, anchor.cuda).value_or("")},
        {"{cu}", anchor.cuda.known() ? "cu" + digits(anchor.cuda) : "cpu"},
        {"{cp}", "cp" + digits(anchor.python)},
        {"{abi}", anchor.new_cxx_abi ? "TRUE" : "FALSE"},
        {"{platform}", anchor.os == Os::Windows ? "win_amd64" : "linux_x86_64"}};
    std::string address = row.address;
    for (const auto& [name, value] : values) {
        address = replace_all(std::move(address), name, value);
    }
    return address;
}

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

Fix build_steps(const AddOn& addon, const std::string& release, const AnchorBuild& anchor) {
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
    std::string wanted = addon.releases_for(anchor.release);
    if (wanted.empty() && !release.empty()) {
        wanted = "==" + release;
    }
    // The cache may hold a wheel that was compiled for another release of the anchor.
    Strings options{"--no-build-isolation", "--no-cache-dir"};
    append(options, addon.on_pypi ? Strings{"--no-binary", addon.package} : Strings());
    const InstallPackages build =
        installation(addon.build.empty() ? addon.package + wanted : addon.build, std::move(options),
                     !release.empty(), anchor);
    steps.push_back({Message("addon.build")
                         .with("package", addon.package)
                         .with("build", name_of_build(addon, anchor)),
                     Manual{command_of(build), true}});
    return steps;
}

} // namespace

std::optional<InstallPackages>
makers_wheel(const AddOn& addon, const std::string& installed_version, const AnchorBuild& anchor) {
    const std::string release(before(installed_version, "+"));
    const MakersWheels* row = nullptr;
    for (const auto& candidate : addon.wheels) {
        if (serves(candidate, anchor) && (row == nullptr || candidate.version == release)) {
            row = &candidate;
        }
    }
    if (row == nullptr) {
        return std::nullopt;
    }
    const std::string address = address_of(*row, anchor);
    const bool replaces = !release.empty();
    if (row->kind == Kind::Wheel) {
        return installation(address, {}, replaces, anchor);
    }
    Dependency wanted{addon.package,
                      row->releases.empty() ? addon.releases_for(anchor.release) : row->releases};
    if (replaces && !row->releases.empty() && wanted.allows(release)) {
        wanted.specifiers = "==" + release;
    }
    // Without --only-binary, a page that lacks the wheel would start a build from PyPI's source.
    return installation(wanted.package + wanted.specifiers,
                        row->kind == Kind::Index
                            ? Strings{"--index-url", address}
                            : Strings{"--only-binary", addon.package, "--find-links", address},
                        replaces, anchor);
}

Fix makers_wheel_steps(const AddOn& addon, const std::string& installed_version,
                       const AnchorBuild& anchor) {
    if (const auto install = makers_wheel(addon, installed_version, anchor)) {
        return {{Message("addon.install-wheel")
                     .with("package", addon.package)
                     .with("build", name_of_build(addon, anchor)),
                 Manual{command_of(*install), true}}};
    }
    return build_steps(addon, std::string(before(installed_version, "+")), anchor);
}

} // namespace cudoctor
