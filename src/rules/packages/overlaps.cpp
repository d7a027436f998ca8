// Reports the packages whose own lists of files show that they have overwritten each other.
#include <algorithm>

#include "base/lists.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

using Packages = std::vector<const Package*>;

Fix keep_one_steps(const Snapshot& snapshot, Packages group, const Strings& names) {
    const Python& python = snapshot.python.value();
    const std::set<std::string> required = python.required_packages();
    // Among packages that nothing requires, the longest name has the most in it, as with "contrib".
    std::ranges::stable_sort(group, std::greater(), [&](const Package* package) {
        return std::tuple(required.contains(package->name), Version::parse(package->version),
                          package->name.size());
    });
    const auto are_variants = [&](const Package* other) {
        return before(other->name, "-") == before(group.front()->name, "-");
    };
    if (required.contains(group[1]->name) || !std::ranges::all_of(group, are_variants)) {
        return {{Message("fix.live-with-overlap")}};
    }
    Fix fix = uninstall_steps(python, Message("fix.remove-all"), names);
    add_new_steps(fix, reinstall_steps(snapshot, {.package = group.front()->name,
                                                  .version = group.front()->version}));
    return fix;
}

std::optional<Finding> check_overlap(const Snapshot& snapshot, const FileOverlap& overlap) {
    const Python& python = snapshot.python.value();
    Packages group;
    Strings titles;
    for (const auto& name : overlap.packages) {
        if (const Package* const package = python.package(name)) {
            group.push_back(package);
            titles.push_back(package->title());
        }
    }
    if (group.size() < 2) {
        return std::nullopt;
    }
    Finding finding{.code = Code::PackageConflict,
                    .severity = Severity::Warning,
                    .subject = group.front()->name,
                    .message = Message("package.conflict").with("packages", titles),
                    .evidence = {found(Message::verbatim(
                        snapshot.paths().join(group.front()->site, overlap.file)))},
                    .fix = keep_one_steps(snapshot, group, overlap.packages),
                    .packages = overlap.packages};
    // The files of one release fit together, whichever variant came last.
    if (std::ranges::all_of(group, [&](const Package* other) {
            return other->version == group.front()->version;
        })) {
        finding.fix = {{Message("fix.live-with-overlap")}};
    }
    return finding;
}

/// conda does not remove what pip installed, and pip does not update conda's record.
std::optional<Finding> check_two_records(const Python& python, const Package& package,
                                         const Package& first) {
    const bool is_second = &package != &first && package.site == first.site &&
                           package.version != first.version &&
                           !package.site.starts_with("/usr/lib");
    if (is_second) {
        return Finding{.code = Code::PackageConflict,
                       .severity = Severity::Warning,
                       .subject = package.name,
                       .message = Message("package.two-releases")
                                      .with("package", package.name)
                                      .with("versions", Strings{first.version, package.version}),
                       .evidence = {found(Message::verbatim(first.metadata)),
                                    found(Message::verbatim(package.metadata))},
                       .fix = {{Message("fix.one-installer").with("package", package.name)}}};
    }
    const std::string* const record =
        find_first(python.conda_packages, [&](const std::string& entry) {
            return normal_package_name(before(entry, " ")) == package.name &&
                   Version::parse(after(entry, " ")) != Version::parse(package.version);
        });
    if (record == nullptr || package.from_conda || !package.is_compiled ||
        package.site != python.site) {
        return std::nullopt;
    }
    return Finding{
        .code = Code::PackageConflict,
        .severity = Severity::Warning,
        .subject = package.name,
        .message =
            Message("package.over-conda").with("package", package.title()).with("other", *record),
        .evidence = {found(Message::verbatim(package.metadata))},
        .fix = {{Message("fix.one-installer").with("package", package.name)}}};
}

} // namespace

Findings check_overlaps(const Snapshot& snapshot, const Findings& others) {
    Findings findings;
    if (!snapshot.python) {
        return findings;
    }
    const Python& python = *snapshot.python;
    const auto is_new = [&](const std::string& name) {
        return std::ranges::count(others, name, &Finding::subject) == 0 &&
               std::ranges::count(findings, name, &Finding::subject) == 0;
    };
    for (const auto& overlap : python.overlaps) {
        if (std::ranges::all_of(overlap.packages, is_new)) {
            add(findings, check_overlap(snapshot, overlap));
        }
    }
    std::map<std::string, const Package*> firsts;
    for (const auto& package : python.packages) {
        const Package* const first = firsts.try_emplace(package.name, &package).first->second;
        if (auto finding = check_two_records(python, package, *first);
            finding && is_new(package.name)) {
            findings.push_back(std::move(*finding));
        }
    }
    return findings;
}

} // namespace cudoctor
