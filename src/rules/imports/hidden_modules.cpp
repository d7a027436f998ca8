// Reports a file of the user's that Python imports in place of an installed module.
#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

Findings check_hidden_modules(const Snapshot& snapshot) {
    Findings findings;
    if (!snapshot.python) {
        return findings;
    }
    const Python& python = *snapshot.python;
    for (const auto& hidden : python.hidden_modules) {
        // The user's programs may well do without a standard module or a package in plain Python.
        // One that nothing requires is listed only if the file tries to import it.
        const Package* const package = python.package(hidden.package);
        const bool is_certain = package != nullptr && hidden.path.ends_with(".py") &&
                                (hidden.everywhere || package->is_compiled ||
                                 !python.required_packages().contains(package->name));
        findings.push_back(
            {.code = Code::PackageConflict,
             .severity = is_certain ? Severity::Error : Severity::Warning,
             .subject = hidden.package.empty() ? hidden.module : hidden.package,
             .message =
                 Message("import.hidden").with("path", hidden.path).with("module", hidden.module),
             .evidence = {because(hidden.everywhere ? Message("import.hidden-by-path")
                                                    : Message("import.hidden-here"))},
             .fix = {{Message("fix.rename-own-file").with("path", hidden.path)}}});
    }
    return findings;
}

} // namespace cudoctor
