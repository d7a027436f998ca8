#include "api/tracebacks.hpp"

#include "base/lists.hpp"
#include "collect/logs/reader.hpp"
#include "model/describe.hpp"
#include "rules/logs/rules.hpp"

namespace cudoctor::api {

void explain_tracebacks(Findings& findings) {
    for (auto& finding : findings) {
        if (finding.code != Code::RunFailed || finding.severity != Severity::Error) {
            continue;
        }
        LogReader reader;
        for (const auto& evidence : finding.evidence) {
            if (evidence.kind == Evidence::Kind::Found) {
                reader.feed(evidence.text.in(Language::English) + "\n");
            }
        }
        const Findings read = diagnose_log(reader.finish(), nullptr);
        if (const Finding* const cause = find_first(
                read, [](const Finding& one) { return one.severity == Severity::Error; })) {
            finding.evidence.push_back(because(cause->message));
            finding.fix = cause->fix.empty() ? finding.fix : cause->fix;
        }
    }
}

} // namespace cudoctor::api
