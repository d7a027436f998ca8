#include "model/describe.hpp"
#include "rules/files/rules.hpp"
#include "tables/bundling.hpp"

namespace cudoctor {
namespace {

Message describe_fault(const Fault& fault, const InspectedFile& file) {
    const std::string& entry = fault.detail.empty() ? file.name : fault.detail;
    switch (fault.kind) {
    case Fault::Kind::Crc:
        return Message("inspect.fault-crc").with("entry", entry);
    case Fault::Kind::Stream:
        return Message("inspect.fault-stream").with("entry", entry);
    case Fault::Kind::Structure:
        return Message("inspect.fault-structure");
    case Fault::Kind::NoEnd:
        return fault.detail.empty() ? Message("inspect.fault-no-end")
                                          .with("size", static_cast<std::int64_t>(file.size))
                                    : Message("inspect.fault-short-entry").with("entry", entry);
    case Fault::Kind::Hash:
        return Message("inspect.fault-hash").with("entry", entry);
    case Fault::Kind::Absent:
        return Message("inspect.fault-absent").with("entry", entry);
    case Fault::Kind::Text:
        return Message("inspect.fault-text").with("text", fault.detail);
    case Fault::Kind::Unsupported:
        return Message("inspect.fault-unsupported").with("entry", entry);
    case Fault::Kind::OverLimit:
        return Message("inspect.fault-over-limit");
    case Fault::Kind::Unreadable:
        break;
    }
    return Message("inspect.fault-unreadable").with("entry", entry);
}

std::vector<Evidence> describe_faults(const InspectedFile& file) {
    constexpr std::ptrdiff_t shown_limit = 5;
    std::vector<Evidence> evidence;
    for (const auto& fault : file.faults) {
        if (std::ssize(evidence) == shown_limit) {
            evidence.push_back(found(Message("inspect.more-faults")
                                         .with("count", std::ssize(file.faults) - shown_limit)));
            break;
        }
        evidence.push_back(found(describe_fault(fault, file)));
    }
    return evidence;
}

void address_to_pip_cache(const InspectedFile& file, Finding& finding) {
    finding.message = Message("inspect.cache-damaged").with("path", file.path);
    if (const std::string title = release_title(file.build); !title.empty()) {
        finding.evidence.push_back(found(Message("inspect.cache-holds").with("release", title)));
    }
    finding.evidence.push_back(because(Message("inspect.cache-replays")));
    finding.fix = {
        {Message("inspect.fix-cache"), RenameFile{file.path, file.path + set_aside_ending}},
        {.text = Message("inspect.fix-no-cache"), .alternative = true}};
}

Finding report_faults(const InspectedFile& file) {
    Finding finding{.code = Code::ArchiveCorrupt,
                    .subject = file.name,
                    .message = Message("inspect.is-damaged").with("name", file.name),
                    .evidence = describe_faults(file),
                    .fix = {{Message("inspect.fix-download").with("name", file.name)}}};
    if (file.integrity == Integrity::CutShort) {
        finding.message = Message("inspect.is-cut-short").with("name", file.name);
        finding.fix = {{Message("inspect.fix-resume").with("name", file.name)}};
    } else if (file.integrity == Integrity::ErrorPage) {
        finding.message = Message("inspect.is-error-page").with("name", file.name);
        finding.fix = {{Message("inspect.fix-error-page").with("name", file.name)}};
    } else if (file.integrity == Integrity::Altered) {
        finding.message = Message("inspect.is-altered").with("name", file.name);
        finding.fix = {{Message("inspect.fix-altered").with("name", file.name)}};
        // Publishers leave files out on purpose, and the cache holds what the index served.
        if (file.faults.front().kind == Fault::Kind::Absent || file.in_pip_cache) {
            finding.severity = Severity::Warning;
        }
    } else if (file.integrity == Integrity::Unchecked) {
        finding.code = Code::FileUnreadable;
        finding.severity = Severity::Note;
        finding.message = Message("inspect.is-unchecked").with("name", file.name);
        finding.fix.clear();
    }
    if (file.in_pip_cache && file.integrity > Integrity::Altered) {
        address_to_pip_cache(file, finding);
    }
    return finding;
}

Finding report_disagreements(const InspectedFile& file) {
    Finding finding{.code = file.kind == FileKind::Wheel ? Code::WheelIncompatible
                                                         : Code::LibraryVersionMismatch,
                    .severity = Severity::Warning,
                    .subject = file.name,
                    .message = Message("inspect.name-disagrees").with("name", file.name),
                    .fix = {{Message("inspect.fix-go-by-content").with("name", file.name)}}};
    for (const auto& [key, named, content] : file.disagreements) {
        finding.evidence.push_back(found(Message("inspect.disagreement")
                                             .with("named", describe_field(key, named))
                                             .with("found", describe_field(key, content))));
    }
    return finding;
}

Finding report_wrong_name(const InspectedFile& file) {
    // Older versions of pip accept an escaped plus sign.
    const bool only_escaped =
        replace_all(lower(file.name), "%2b", "+") == lower(file.named.wheel_name);
    const FixStep step =
        file.rename_taken
            ? FixStep{Message("inspect.fix-name-taken").with("path", file.rename_to)}
            : FixStep{Message("inspect.fix-rename"), RenameFile{file.path, file.rename_to}};
    return {.code = Code::WheelIncompatible,
            .severity = only_escaped ? Severity::Warning : Severity::Error,
            .subject = file.name,
            .message = only_escaped ? Message("inspect.name-escaped").with("name", file.name)
                                    : Message("inspect.name-refused").with("name", file.name),
            .evidence = {because(Message("inspect.name-matters"))},
            .fix = {step}};
}

/// Checks that an SDK contains its own libraries. Early packages of 2.6 lack common.dll.
void check_own_libraries(const InspectedFile& sdk, Findings& findings) {
    Strings absent = sdk.needs;
    std::erase_if(absent, [](const std::string& name) { return !is_paddles_own(name); });
    if (!absent.empty() && !sdk.is_broken()) {
        findings.push_back({.code = Code::PackageIncomplete,
                            .subject = sdk.name,
                            .message = Message("sdk.incomplete").with("name", sdk.name),
                            .evidence = {needs(Message::verbatim(join(absent, ", ")))},
                            .fix = other_build_fix(sdk)});
    }
}

} // namespace

Findings check_file_itself(const InspectedFile& file) {
    Findings findings;
    if (!file.faults.empty()) {
        findings.push_back(report_faults(file));
    }
    if (!file.disagreements.empty() && !file.in_pip_cache) {
        findings.push_back(report_disagreements(file));
    }
    if (!file.rename_to.empty()) {
        findings.push_back(report_wrong_name(file));
    }
    check_own_libraries(file, findings);
    return findings;
}

} // namespace cudoctor
