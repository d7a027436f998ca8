// A program's earlier imports change what a framework loads, which can repair or break it.
#include <algorithm>

#include "base/lists.hpp"
#include "fixes/package_steps.hpp"
#include "model/describe.hpp"
#include "rules/libraries/libraries.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

using Kind = ImportOrderVariant::Kind;

bool is_error(const Finding& finding) { return finding.severity == Severity::Error; }

Message describe(const Snapshot& snapshot, const Consumer& consumer,
                 const ImportOrderVariant& variant) {
    if (variant.kind == Kind::Preloaded) {
        return Message("order.preloaded").with("module", consumer.module);
    }
    const Consumer& other = *snapshot.consumer(variant.other);
    return variant.kind == Kind::AfterImportOf ? Message("order.after-import")
                                                     .with("other", other.module)
                                                     .with("module", consumer.module)
                                               : Message("order.after-use")
                                                     .with("other", other.title)
                                                     .with("module", consumer.module);
}

/// Returns an earlier import or preload that removes all the errors, or null.
const ImportOrderVariant* find_fix(const Snapshot& snapshot, const Consumer& consumer,
                                   const Findings& alone) {
    return find_first(consumer.variants, [&](const ImportOrderVariant& variant) {
        return variant.kind != Kind::AfterUseOf && has_error(alone) &&
               !has_error(check_libraries(snapshot, consumer.under(variant)));
    });
}

/// Returns the most severe fault that appears under the variant but not for the framework alone.
std::optional<Finding> new_fault(const Snapshot& snapshot, const Consumer& consumer,
                                 const ImportOrderVariant& variant) {
    const Findings alone = check_libraries(snapshot, consumer);
    Findings findings = check_libraries(snapshot, consumer.under(variant));
    std::erase_if(findings, [&](const Finding& finding) {
        return std::ranges::any_of(alone, [&](const Finding& known) {
            return known.severity <= finding.severity && known.subject == finding.subject;
        });
    });
    std::ranges::stable_sort(findings, {}, &Finding::severity);
    return findings.empty() ? std::nullopt : std::optional(std::move(findings.front()));
}

/// Reports an NVIDIA library that is older under the variant than for the framework alone.
std::optional<Finding> older_copy(const Snapshot& snapshot, const Consumer& consumer,
                                  const ImportOrderVariant& variant) {
    for (const auto& use : variant.libraries) {
        const LibraryUse* const own = consumer.library(use.name, snapshot.paths());
        if (component_of(use.name) != nullptr && use.chosen() != nullptr && own != nullptr &&
            own->chosen() != nullptr && use.feature != Feature::Unused &&
            file_of(&use).version.known() && file_of(&use).version < file_of(own).version) {
            return wrong_copy(
                       snapshot, &use, Severity::Warning,
                       Message("order.older")
                           .with("release", describe_release(file_of(own), snapshot.paths())))
                .finding;
        }
    }
    return std::nullopt;
}

bool fails_after(const Snapshot& snapshot, const Consumer& consumer, const std::string& first) {
    return std::ranges::any_of(consumer.variants, [&](const ImportOrderVariant& variant) {
        const auto fault =
            variant.other == first ? new_fault(snapshot, consumer, variant) : std::nullopt;
        return fault && is_error(*fault);
    });
}

FixStep order_step(const Snapshot& snapshot, const Consumer& consumer, const Consumer& other,
                   const std::string& library) {
    if (fails_after(snapshot, other, consumer.id)) {
        return {Message("fix.separate-processes")
                    .with("framework", consumer.title)
                    .with("other", other.title)};
    }
    const LibraryUse* const own = consumer.library(library, snapshot.paths());
    return {own != nullptr && own->feature == Feature::Import
                ? Message("fix.import-first")
                      .with("module", consumer.module)
                      .with("other", other.module)
                : Message("fix.use-first")
                      .with("framework", consumer.title)
                      .with("other", other.module)};
}

} // namespace

Findings check_libraries_in_any_program(const Snapshot& snapshot, const Consumer& consumer) {
    Findings alone = check_libraries(snapshot, consumer);
    const ImportOrderVariant* const repair = find_fix(snapshot, consumer, alone);
    if (repair == nullptr) {
        return alone;
    }
    const Message condition = describe(snapshot, consumer, *repair);
    Finding finding = *find_first(alone, is_error);
    Strings names;
    for (const auto& other : alone) {
        if (is_error(other)) {
            names.push_back(other.subject);
        }
    }
    finding.severity = Severity::Warning;
    finding.message =
        Message("order.only-if").with("framework", consumer.title).with("condition", condition);
    finding.evidence.insert(finding.evidence.begin(),
                            because(Message("order.otherwise").with("names", names)));
    finding.consequences.clear();
    finding.fix = as_alternative(std::move(finding.fix));
    finding.fix.insert(finding.fix.begin(),
                       {Message("fix.see-to-it").with("condition", condition)});
    Findings findings{std::move(finding)};
    append(findings, check_libraries(snapshot, consumer.under(*repair)));
    return findings;
}

Findings check_import_order(const Snapshot& snapshot, const Consumer& consumer) {
    Findings findings;
    const Findings alone = check_libraries(snapshot, consumer);
    if (has_error(alone)) { // Fixing these errors first changes what loads.
        return findings;
    }
    Strings judged;
    for (const auto& variant : consumer.variants) {
        if (variant.kind == Kind::Preloaded || contains(judged, variant.other) ||
            consumer.module.empty()) {
            continue;
        }
        auto fault = new_fault(snapshot, consumer, variant);
        if (!fault && alone.empty()) {
            fault = older_copy(snapshot, consumer, variant);
        }
        if (!fault) {
            continue;
        }
        judged.push_back(variant.other);
        const Consumer& other = *snapshot.consumer(variant.other);
        const Message condition = describe(snapshot, consumer, variant);
        Finding finding{.code = Code::LibraryVersionMismatch,
                        .severity = Severity::Warning,
                        .subject = fault->subject,
                        .message = is_error(*fault) ? Message("order.fails")
                                                          .with("framework", consumer.title)
                                                          .with("condition", condition)
                                                          .with("name", fault->subject)
                                                    : Message("order.may-fail")
                                                          .with("framework", consumer.title)
                                                          .with("condition", condition)
                                                          .with("name", fault->subject),
                        .evidence = {because(fault->message)},
                        .fix = {order_step(snapshot, consumer, other, fault->subject)}};
        append(finding.evidence, std::move(fault->evidence));
        findings.push_back(std::move(finding));
    }
    return findings;
}

} // namespace cudoctor
