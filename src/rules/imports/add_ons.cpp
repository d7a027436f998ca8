// Reports the packages that were compiled for another build of a framework or a library.
#include <algorithm>

#include "base/lists.hpp"
#include "fixes/addon_wheels.hpp"
#include "fixes/package_steps.hpp"
#include "fixes/release_steps.hpp"
#include "model/describe.hpp"
#include "rules/imports/imports.hpp"

namespace cudoctor {
namespace {

using Kind = ImportFault::Kind;

std::vector<Evidence> gather_evidence(const ImportFault& fault, const std::string& provider,
                                      const Consumer* framework) {
    std::vector<Evidence> evidence;
    if (fault.kind == Kind::NoCudaVariant) {
        evidence.push_back(needs(Message("import.no-variant").with("name", fault.name)));
    } else if (fault.kind == Kind::OtherCuda || fault.symbols.empty()) {
        evidence.push_back(
            needs(Message("import.links").with("path", fault.file).with("name", fault.name)));
    }
    if (!fault.symbols.empty()) {
        evidence.push_back(needs(Message("import.symbols")
                                     .with("path", fault.file)
                                     .with("provider", provider)
                                     .with("count", fault.symbol_count)
                                     .with("symbols", fault.symbols)));
    }
    if (fault.old_cxx_abi != fault.provider_old_cxx_abi) {
        evidence.push_back(because(fault.old_cxx_abi
                                       ? Message("import.old-abi").with("provider", provider)
                                       : Message("import.new-abi").with("provider", provider)));
    }
    if (framework != nullptr && framework->device == Device::Cpu && fault.symbols.empty()) {
        evidence.push_back(because(Message("import.cpu-provider").with("provider", provider)));
    } else if (framework != nullptr && fault.kind != Kind::SymbolsAbsent) {
        evidence.push_back(because(Message("import.cuda-provider")
                                       .with("provider", provider)
                                       .with("cuda", framework->cuda)));
    }
    return evidence;
}

Fix rebuild_steps(const Snapshot& snapshot, const Package& package, const ImportFault& fault,
                  const Consumer& framework) {
    const Python& python = snapshot.python.value();
    if (const AddOn* const addon = find_addon(package.name)) {
        return makers_wheel_steps(*addon, package.version,
                                  {Version::parse(framework.version), framework.cuda,
                                   python.version, snapshot.system.os, !fault.provider_old_cxx_abi,
                                   tool_of(python)});
    }
    const bool is_in_place = !snapshot.paths().is_within(fault.file, package.site) ||
                             package.metadata.ends_with(".egg-info");
    InstallPackages build{
        .packages = {package.name + "==" + std::string(before(package.version, "+"))},
        .index_options = {"--no-build-isolation", "--no-cache-dir", "--no-binary", package.name},
        .reinstall = true,
        .with_dependencies = false,
        .tool = tool_of(python)};
    return {is_in_place ? FixStep{Message("fix.compile-in-place").with("package", package.name)}
                        : FixStep{Message("fix.compile-again").with("package", package.name),
                                  Manual{command_of(build)}}};
}

std::vector<Fix> find_ways(const Snapshot& snapshot, const Package& package,
                           const ImportFault& fault, const Consumer* framework) {
    const Python& python = snapshot.python.value();
    const Dependency other_release{package.name, "!=" + package.version};
    if (framework == nullptr) {
        return {change_steps(snapshot,
                             {{fault.provider, "!=" + python.package(fault.provider)->version}},
                             ReleaseSearch::Widening),
                change_steps(snapshot, {other_release}, ReleaseSearch::Widening)};
    }
    const AddOn* const addon = find_addon(package.name);
    const Fix rebuild = rebuild_steps(snapshot, package, fault, *framework);
    // The same name on PyPI may be a stranger's project, or hold only the source.
    const bool is_from_pypi =
        addon != nullptr ? addon->on_pypi : package.from_index && !has_text(package.version, "+");
    const Fix other_framework = framework->device == Device::Cpu && fault.symbols.empty()
                                    ? gpu_build_steps(snapshot, *framework)
                                    : framework_steps(snapshot, *framework, package);
    if (!is_from_pypi) {
        const bool stops_others = fault.stopped.size() > 1;
        return {rebuild, other_framework, stops_others ? removal_steps(python, package) : Fix()};
    }
    const Dependency suited{
        package.name,
        addon != nullptr ? addon->releases_for(Version::parse(framework->version)) : ""};
    // The table's pairs are those of PyPI's builds, and another index may have another CUDA.
    const bool table_helps = !suited.specifiers.empty() && !suited.allows(package.version);
    std::vector<Fix> ways{table_helps
                              ? change_steps(snapshot, {suited})
                              : change_steps(snapshot, {other_release}, ReleaseSearch::EachRelease),
                          other_framework};
    // Another release of a large application changes more than the framework that it pins.
    constexpr std::size_t many_dependencies = 20;
    if (package.dependencies.size() > many_dependencies) {
        std::ranges::reverse(ways);
    }
    append(ways, {table_helps && suited.pin().empty()
                      ? change_steps(snapshot, {suited}, ReleaseSearch::EachRelease)
                      : Fix(),
                  rebuild, removal_steps(python, package)});
    return ways;
}

} // namespace

PackageFindings check_add_ons(const Snapshot& snapshot) {
    const Python& python = snapshot.python.value();
    PackageFindings findings;
    for (const ImportFault* fault :
         faults_of(python, {Kind::SymbolsAbsent, Kind::OtherCuda, Kind::NoCudaVariant})) {
        const Package* const package = python.package(fault->package);
        if (package == nullptr || python.package(fault->provider) == nullptr) {
            continue;
        }
        const std::string provider = title_of(python, fault->provider);
        const Consumer* const framework = snapshot.consumer_of_package(fault->provider);
        Finding finding{.code = Code::ExtensionMismatch,
                        .subject = package->name,
                        .message = fault->certain ? Message("import.other-build")
                                                        .with("package", package->title())
                                                        .with("provider", provider)
                                                  : Message("import.other-build-in-part")
                                                        .with("package", package->title())
                                                        .with("provider", provider),
                        .evidence = gather_evidence(*fault, provider, framework)};
        add_failures(python, {fault}, finding);
        offer_ways(finding, find_ways(snapshot, *package, *fault, framework));
        findings.push_back({std::move(finding), fault->provider});
    }
    return findings;
}

} // namespace cudoctor
