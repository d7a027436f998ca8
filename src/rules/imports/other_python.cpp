// Reports the packages that were compiled for another Python. A copied folder has many of them.
#include <algorithm>

#include "base/lists.hpp"
#include "fixes/package_steps.hpp"
#include "fixes/release_steps.hpp"
#include "model/describe.hpp"
#include "rules/imports/imports.hpp"

namespace cudoctor {

PackageFindings check_other_python(const Snapshot& snapshot) {
    const Python& python = snapshot.python.value();
    const ImportFaults faults = faults_of(python, {ImportFault::Kind::OtherPython});
    if (faults.empty() || !faults.front()->certain) {
        return {};
    }
    const ImportFault& first = *faults.front();
    Finding finding{
        .code = Code::ExtensionMismatch,
        .subject = first.package,
        .message = Message("import.other-python")
                       .with("packages", failing_titles(python, faults))
                       .with("built", first.name)
                       .with("running", python.version.first(2)),
        .evidence = {found(Message::verbatim(first.file)), because(Message("package.copied"))}};
    add_failures(python, faults, finding);
    InstallPackages same{
        .reinstall = true,
        .with_dependencies = false,
    };
    std::vector<Dependency> others;
    Strings names;
    std::string site = python.site;
    for (const ImportFault* fault : faults) {
        const Package* const package = python.package(fault->package);
        if (package != nullptr && !contains(names, package->name)) {
            site = package->site != python.site ? package->site : site;
            names.push_back(package->name);
            same.packages.push_back(package->name + "==" + package->version);
            append(same.index_options, {"--only-binary", package->name});
            others.push_back({package->name, "!=" + package->version});
        }
    }
    const Fix by_hand{
        {Message("fix.matching-python").with("version", first.name).with("site", site)}};
    if (site != python.site || names.empty()) {
        finding.fix = by_hand;
    } else {
        offer_ways(finding,
                   {install_steps(python, Message("fix.reinstall").with("package", names), same),
                    change_steps(snapshot, others)});
    }
    return {{std::move(finding), first.package}};
}

} // namespace cudoctor
