// Says what a list cannot show, so that silence is not mistaken for a clean result.
#include <algorithm>

#include "base/abridge.hpp"
#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/pins/rules.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t shown_limit = 20;

Finding unknown_framework(const Consumer& consumer, const Pick& pick) {
    return {.code = Code::NothingChecked,
            .severity = Severity::Warning,
            .subject = consumer.package,
            .message = Message("pins.unknown-build").with("package", consumer.package),
            .evidence = {describe_pin(pick.pin),
                         because(Message("pins.why-unknown").with("date", date_of_data()))},
            .fix = {{Message("pins.check-installed")}},
            .consumer = consumer.id};
}

Finding the_rest(const PinsDiagnosis& pins) {
    Finding finding{.code = Code::NothingChecked,
                    .severity = Severity::Note,
                    .subject = base_name(pins.list.path),
                    .message = Message("pins.not-judged"),
                    .evidence = {because(Message("pins.files-unseen"))},
                    .fix = {{Message("pins.check-installed")}}};
    const auto mention = [&](bool holds, Message message) {
        if (holds) {
            finding.evidence.push_back(because(std::move(message)));
        }
    };
    Strings borrowers;
    for (const auto& pick : pins.picks) {
        if (pick.build && pick.build->cuda.known() &&
            (!pick.build->needs.empty() ||
             (!pick.build->extra.empty() && !contains(pick.pin.extras, pick.build->extra)))) {
            borrowers.push_back(pick.pin.dependency.package);
        }
    }
    const Strings others = unjudged_packages(pins);
    const Snapshot& snapshot = pins.snapshot;
    mention(!others.empty(), Message("pins.others")
                                 .with("count", std::ssize(others))
                                 .with("packages", abridge(others, shown_limit)));
    mention(!pins.list.unread.empty(),
            Message("pins.unread").with("entries", abridge(pins.list.unread, shown_limit)));
    mention(!borrowers.empty(), Message("pins.borrows").with("packages", borrowers));
    mention(!pins.list.python.known(), Message("pins.no-python"));
    mention(snapshot.gpus.empty(), Message("pins.no-gpu"));
    mention(!snapshot.gpus.empty() && !snapshot.driver.version.known(), Message("pins.no-driver"));
    if (snapshot.consumers.empty()) {
        finding.severity = Severity::Warning;
        finding.message = Message("pins.no-framework");
    }
    return finding;
}

} // namespace

Findings check_pin_coverage(const PinsDiagnosis& pins) {
    Findings findings;
    for (const auto& pick : pins.picks) {
        const Consumer* const consumer =
            pins.snapshot.consumer_of_package(pick.pin.dependency.package);
        if (consumer != nullptr && !pick.build && consumer->device != Device::Cpu) {
            findings.push_back(unknown_framework(*consumer, pick));
        }
    }
    findings.push_back(the_rest(pins));
    return findings;
}

} // namespace cudoctor
