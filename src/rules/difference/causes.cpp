#include <algorithm>

#include "base/lists.hpp"
#include "rules/difference/difference.hpp"
#include "rules/rules.hpp"
#include "tables/addons.hpp"

namespace cudoctor {
namespace {

using Kind = ChangedFact::Kind;

Findings absent_from(const Findings& others, Findings findings) {
    std::erase_if(findings, [&](const Finding& finding) {
        return finding.severity == Severity::Note ||
               std::ranges::any_of(others, [&](const Finding& other) {
                   // A subject may be a path or a version, which differs for the same fault.
                   const bool is_named =
                       finding.subject.find_first_of("/\\") == std::string::npos &&
                       !Version::parse(finding.subject).known();
                   return other.code == finding.code && other.consumer == finding.consumer &&
                          other.severity <= finding.severity &&
                          (!is_named || other.subject == finding.subject);
               });
    });
    return findings;
}

/// Ranks the changes by how directly they explain one finding.
class Suspects {
public:
    Suspects(const Snapshot& before, const Snapshot& after, const Finding& finding)
        : before_(&before), after_(&after), finding_(&finding),
          consumer_(after.consumer(finding.consumer)) {
        for (const Snapshot* side : {&before, &after}) {
            const Consumer* const consumer = side->consumer(finding.consumer);
            for (const auto& use :
                 consumer != nullptr ? consumer->libraries : std::vector<LibraryUse>()) {
                if (use.chosen() != nullptr && is_the_library(use.name)) {
                    add_once(folders_, side->paths().parent(use.chosen()->file.path));
                }
            }
        }
        if (finding.subject.find_first_of("/\\") != std::string::npos) {
            folders_.push_back(after.paths().parent(finding.subject));
            folders_.push_back(after.paths().parent(folders_.back()));
        }
    }

    /// A lower rank is a likelier cause. A change without a rank is none.
    std::optional<int> rank(const ChangedFact& change) const {
        const Layer layer = traits_of(finding_->code).layer;
        switch (change.kind) {
        case Kind::Variable:
            return ranked(0, change.subject == finding_->subject || moves_the_library(change));
        case Kind::Gpu:
            return ranked(layer == Layer::Gpu ? 1 : 2,
                          layer <= Layer::Driver || finding_->code == Code::CpuOnlyBuild);
        case Kind::Driver:
            return ranked(layer == Layer::Driver ? 1 : 4, layer <= Layer::Driver);
        case Kind::Package:
            return rank_package(change.subject);
        case Kind::Library:
            return ranked(3,
                          change.consumer == finding_->consumer && is_the_library(change.subject));
        case Kind::Toolkit:
            return ranked(1, layer == Layer::Cuda);
        case Kind::Python:
        case Kind::System:
            break;
        }
        return ranked(5, layer == Layer::Framework || finding_->code == Code::ContainerGpuMissing);
    }

private:
    static std::optional<int> ranked(int rank, bool holds) {
        return holds ? std::optional(rank) : std::nullopt;
    }

    bool is_the_library(const std::string& name) const {
        const Component* const component = component_of(name);
        return equal_ignoring_case(name, finding_->subject) ||
               (component != nullptr && component == component_of(finding_->subject));
    }

    /// True if a folder of the library has come into the variable, has left it, or has moved in it.
    bool moves_the_library(const ChangedFact& change) const {
        const auto own_entries = [&](const Snapshot& side, const std::string& value) {
            Strings entries = side.paths().split_list(value);
            std::erase_if(entries, [&](const std::string& entry) {
                return !side.paths().is_among(entry, folders_);
            });
            return entries;
        };
        return own_entries(*before_, change.before) != own_entries(*after_, change.after);
    }

    std::optional<int> rank_package(const std::string& name) const {
        const Component* const component = component_of_package(name);
        if (name == finding_->subject ||
            (component != nullptr && component == component_of(finding_->subject))) {
            return 1;
        }
        const Package* const blamed =
            after_->python ? after_->python->package(finding_->subject) : nullptr;
        const Companion* const companion = find_companion(finding_->subject);
        const AddOn* const addon = find_addon(finding_->subject);
        const FrameworkProfile* const framework = framework_of_package(name);
        const bool is_under =
            (blamed != nullptr && framework != nullptr) &&
            (std::ranges::count(blamed->dependencies, name, &Dependency::package) > 0 ||
             framework == framework_of_package(finding_->subject) ||
             finding_->code == Code::ExtensionMismatch);
        return ranked(2, is_under || contains(finding_->packages, name) ||
                             (companion != nullptr && companion->anchor == name) ||
                             (addon != nullptr && addon->anchor == name) ||
                             (consumer_ != nullptr && framework != nullptr &&
                              framework->id == consumer_->id));
    }

    const Snapshot* before_;
    const Snapshot* after_;
    const Finding* finding_;
    const Consumer* consumer_;
    Strings folders_; ///< The finding's library loads from these, before or after.
};

} // namespace

SnapshotDifference compare_snapshots(const Snapshot& before, const Snapshot& after) {
    const Findings earlier = diagnose_target(before);
    const Findings later = diagnose_target(after);
    SnapshotDifference difference{after.system, find_changes(before, after),
                                  absent_from(earlier, later), absent_from(later, earlier)};
    std::vector<ChangedFact>& changes = difference.changes;
    auto rest = changes.begin();
    for (const auto& finding : difference.appeared) {
        const Suspects suspects(before, after, finding);
        std::optional<int> best;
        for (const auto& change : changes) {
            const auto rank = suspects.rank(change);
            best = rank && (!best || rank < best) ? rank : best;
        }
        for (auto& change : changes) {
            if (best && suspects.rank(change) == best) {
                change.causes.push_back(finding.id());
            }
        }
        rest = std::stable_partition(
            rest, changes.end(), [](const ChangedFact& change) { return !change.causes.empty(); });
    }
    return difference;
}

} // namespace cudoctor
