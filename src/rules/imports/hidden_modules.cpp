// Reports a file of the user's that Python imports in place of an installed module.
#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

Findings check_hidden_modules(const Snapshot& snapshot) {
    Findings findings;
    for (const auto& hidden :
         snapshot.python ? snapshot.python->hidden_modules : std::vector<HiddenModule>()) {
        // People replace a standard module or a whole package on purpose, but hardly with one file.
        const bool is_certain = hidden.everywhere && !hidden.package.empty();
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
