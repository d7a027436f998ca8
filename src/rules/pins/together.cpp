// Checks the pins against each other, with the rules for installed packages wherever they serve.
#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "fit/companions.hpp"
#include "model/describe.hpp"
#include "rules/imports/imports.hpp"
#include "rules/pins/rules.hpp"
#include "rules/rules.hpp"
#include "solver/offers.hpp"
#include "solver/picks.hpp"
#include "tables/addons.hpp"
#include "tables/breaks.hpp"

namespace cudoctor {
namespace {

Fix write(const std::string& line) { return {{{}, InstallPackages{{line}}}}; }

class Together {
public:
    explicit Together(const PinsDiagnosis& pins)
        : pins_(&pins), merged_(merge_pins(pins.list)), exact_(pins.snapshot) {
        std::erase_if(exact_.python.value().packages, [](const Package& package) {
            return package.version.empty() && package.name != "pip";
        });
    }

    Findings check() {
        check_twice_named();
        append(findings_, with_places(check_companions(exact_)));
        append(findings_, check_package_conflicts(pins_->snapshot));
        for (auto& known : check_known_breaks(exact_)) {
            if (!is_handled(known.cause)) {
                append(findings_, with_places({std::move(known.finding)}));
            }
        }
        for (const auto& pick : pins_->picks) {
            if (pick.build) {
                check_declared(pick, *pick.build);
                check_undeclared(pick, *pick.build);
                check_cudnn(pick, *pick.build);
            }
        }
        check_add_ons();
        return std::move(findings_);
    }

private:
    const Pin* pin_of(const std::string& name) const {
        return find_first(merged_, [&](const Pin& pin) { return pin.dependency.package == name; });
    }

    bool is_handled(const std::string& name) const {
        return std::ranges::count(findings_, name, &Finding::subject) > 0;
    }

    Findings with_places(Findings findings) const {
        for (auto& finding : findings) {
            if (const Pin* const pin = pin_of(finding.subject)) {
                finding.evidence.insert(finding.evidence.begin(), describe_pin(*pin));
            }
        }
        return findings;
    }

    void check_twice_named() {
        std::map<std::string, const Pin*> first;
        for (const auto& pin : pins_->list.pins) {
            const Pin& earlier = *first.try_emplace(pin.dependency.package, &pin).first->second;
            if (earlier.from_conda == pin.from_conda && &earlier != &pin &&
                !is_handled(pin.dependency.package) &&
                !earlier.dependency.overlaps(pin.dependency) &&
                !pin_of(pin.dependency.package)->is_constraint) {
                findings_.push_back(
                    {.code = Code::DependencyMismatch,
                     .subject = pin.dependency.package,
                     .message = Message("pins.named-twice").with("package", pin.dependency.package),
                     .evidence = {describe_pin(earlier), describe_pin(pin)},
                     .fix = {{Message("pins.keep-one")}}});
            }
        }
    }

    /// Many working environments have an unmet requirement, so their frozen lists have one too.
    void check_declared(const Pick& pick, const Build& build) {
        for (const auto& asked : declared_by(build)) {
            const Pin* const pin = pin_of(asked.package);
            const Package* const taken = exact_.python.value().package(asked.package);
            const bool is_met = taken != nullptr
                                    ? asked.allows_any_build_of(taken->version)
                                    : pin == nullptr || pin->dependency.overlaps(asked);
            if (is_met || is_handled(asked.package) || is_handled(build.package) ||
                (pin != nullptr && pin->from_conda)) {
                continue;
            }
            findings_.push_back(
                {.code = Code::DependencyMismatch,
                 .severity = enforces(build.package, build.version, asked.package)
                                 ? Severity::Error
                                 : Severity::Warning,
                 .subject = asked.package,
                 .message = Message("pins.unmet")
                                .with("package", build.package + " " + pick.version())
                                .with("requirement", asked.package + asked.specifiers),
                 .evidence = {describe_pin(pick.pin),
                              describe_pin(pin != nullptr ? *pin : pick.pin)},
                 .fix = write(asked.package + asked.specifiers)});
        }
    }

    /// Some releases need an upper limit that they do not declare, so pip takes too new a package.
    void check_undeclared(const Pick& pick, const Build& build) {
        for (const auto& text : build.pins) {
            const Dependency limit = Dependency::parse(text);
            const Pin* const pin = pin_of(limit.package);
            const Dependency beyond{limit.package,
                                    ">=" + std::string(after(limit.specifiers, "<"))};
            const auto rules_out = [&](const Dependency& other) {
                return other.package == limit.package && !other.overlaps(beyond);
            };
            const bool is_limited =
                (pin != nullptr &&
                 (!pin->dependency.pin().empty() || rules_out(pin->dependency))) ||
                std::ranges::any_of(exact_.python.value().packages, [&](const Package& package) {
                    return std::ranges::any_of(package.dependencies, rules_out);
                });
            if (limit.specifiers.starts_with('<') && !is_limited && !is_handled(limit.package)) {
                findings_.push_back(
                    {.code = Code::DependencyMismatch,
                     .severity = Severity::Warning,
                     .subject = limit.package,
                     .message = Message("pins.undeclared")
                                    .with("package", build.package + " " + pick.version())
                                    .with("requirement", text),
                     .evidence = {describe_pin(pick.pin)},
                     .fix = write(text)});
            }
        }
    }

    /// The machine may supply the right cuDNN, so another one in the list only warns.
    void check_cudnn(const Pick& pick, const Build& build) {
        for (const auto& package : exact_.python.value().packages) {
            const Version release = Version::parse(package.version);
            const Version cuda = Version::parse(after(package.name, "nvidia-cudnn-cu"));
            if (cuda.known() && contains(build.needs, "cudnn") && build.cudnn.known() &&
                (release.major() != build.cudnn.major() || cuda_differs(cuda, build.cuda))) {
                findings_.push_back(
                    {.code = Code::LibraryVersionMismatch,
                     .severity = Severity::Warning,
                     .subject = build.package,
                     .message = Message("pins.other-cudnn")
                                    .with("package", build.package + " " + pick.version())
                                    .with("cudnn", build.cudnn.first(1))
                                    .with("cuda", build.cuda.first(1))
                                    .with("wheel", package.title()),
                     .evidence = {describe_pin(pick.pin)},
                     .fix = {{Message("pins.ask-plan"),
                              Manual{{"cudoctor", "plan", build.product->id}}}}});
                return;
            }
        }
    }

    /// An add-on of any release may have been compiled for this framework, so this only warns.
    void check_add_ons() {
        const Python& python = exact_.python.value();
        for (const auto& package : python.packages) {
            const AddOn* const addon = find_addon(package.name);
            const Package* const anchor =
                addon != nullptr ? python.package(addon->anchor) : nullptr;
            const std::string suited =
                anchor != nullptr ? addon->releases_for(Version::parse(anchor->version)) : "";
            if (suited.empty() || is_handled(package.name) || is_handled(anchor->name) ||
                addon->lenient || addon->anchors_for(package.version).empty() ||
                Dependency{package.name, suited}.allows_any_build_of(package.version)) {
                continue;
            }
            findings_.push_back({.code = Code::ExtensionMismatch,
                                 .severity = Severity::Warning,
                                 .subject = package.name,
                                 .message = Message("package.may-mismatch")
                                                .with("package", package.title())
                                                .with("anchor", anchor->title()),
                                 .evidence = {found(Message::verbatim(package.metadata))},
                                 .fix = write(package.name + suited)});
        }
    }

    const PinsDiagnosis* pins_;
    std::vector<Pin> merged_;
    Snapshot exact_; ///< This has only the packages whose version is known.
    Findings findings_;
};

} // namespace

Findings check_picks_together(const PinsDiagnosis& pins) { return Together(pins).check(); }

} // namespace cudoctor
