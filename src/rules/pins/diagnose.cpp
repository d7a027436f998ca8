#include <algorithm>

#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/pins/rules.hpp"
#include "rules/rules.hpp"
#include "solver/offers.hpp"
#include "solver/picks.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

Consumer consumer_of(const Pick& pick, const FrameworkProfile& profile) {
    Consumer consumer{.id = profile.id,
                      .title = profile.title,
                      .architecture = Architecture::X64,
                      .package = pick.pin.dependency.package,
                      .version = pick.version(),
                      .cuda = pick.build ? pick.build->cuda : cuda_of_variant(pick.variant),
                      .build_source = pick.pin.place};
    if (consumer.cuda.known() || pick.variant == "cpu") {
        consumer.device = consumer.cuda.known() ? Device::Cuda : Device::Cpu;
    }
    consumer.cudnn = pick.build ? pick.build->cudnn : Version();
    return consumer;
}

Snapshot snapshot_of(const PinList& list, const std::vector<Pick>& picks, const Machine& machine) {
    Snapshot snapshot{machine};
    Python python{.kind = PythonKind::Venv,
                  .version = list.python,
                  .architecture = Architecture::X64,
                  .executable = "python"};
    for (const auto& pick : picks) {
        const std::string& name = pick.pin.dependency.package;
        python.packages.push_back(
            {.name = name,
             .version = pick.version(),
             .metadata = pick.pin.place,
             .dependencies = pick.build ? declared_by(*pick.build) : std::vector<Dependency>(),
             .variant = pick.variant});
        const FrameworkProfile& profile = profile_of(product_of_package(name));
        if (profile.is_known() && snapshot.consumer(profile.id) == nullptr) {
            snapshot.consumers.push_back(consumer_of(pick, profile));
        }
    }
    for (const auto& pin : merge_pins(list)) {
        if (!pin.is_constraint && python.package(pin.dependency.package) == nullptr) {
            python.packages.push_back({.name = pin.dependency.package,
                                       .version = pin.dependency.pin(),
                                       .metadata = pin.place});
        }
    }
    python.packages.push_back({.name = "pip"});
    snapshot.python = std::move(python);
    return snapshot;
}

Message describe_edit(const InstallPackages& install, PinFormat format) {
    const Strings& options = install.index_options;
    if (format == PinFormat::Pyproject || format == PinFormat::UvLock) {
        return options.empty() ? Message("pins.require").with("packages", install.packages)
                               : Message("pins.require-from")
                                     .with("packages", install.packages)
                                     .with("index", options.back());
    }
    Strings lines = install.packages;
    if (!options.empty()) { // The list's other packages still need PyPI.
        lines.insert(lines.begin(),
                     replace_all(join(options, " "), "--index-url", "--extra-index-url"));
    }
    return format == PinFormat::CondaEnvironment
               ? Message("pins.write-under-pip").with("lines", join(lines, "  |  "))
               : Message("pins.write").with("lines", join(lines, "  |  "));
}

/// Turns the steps of an installer into the lines to write, since nothing is installed yet.
Fix as_edits(const Fix& steps, PinFormat format) {
    Fix edits;
    const std::string written = [&] {
        Strings all;
        for (const InstallPackages* install : actions_of<InstallPackages>(steps)) {
            append(all, install->packages);
        }
        return " " + join(all, " ");
    }();
    for (const auto& step : steps) {
        if (const auto* const install = std::get_if<InstallPackages>(&step.action)) {
            edits.push_back({describe_edit(*install, format), {}, step.alternative});
        } else if (const auto* const removal = std::get_if<RemovePackages>(&step.action)) {
            Strings names = removal->packages;
            std::erase_if(names, [&](const std::string& name) {
                return has_text(written, " " + name + "=") || has_text(written, " " + name + "<") ||
                       has_text(written, " " + name + "[");
            });
            if (!names.empty()) {
                edits.push_back(
                    {Message("pins.remove").with("packages", names), {}, step.alternative});
            }
        } else if (!std::holds_alternative<Hint>(step.action)) {
            edits.push_back(step);
        }
    }
    return edits;
}

} // namespace

Evidence describe_pin(const Pin& pin) {
    return found(
        Message::verbatim(pin.place + ": " + pin.dependency.package + pin.dependency.specifiers));
}

PinsDiagnosis diagnose_pins(PinList list, const Machine& machine) {
    PinsDiagnosis pins{std::move(list)};
    MachineFacts site = facts_of(Snapshot{machine});
    site.python = pins.list.python.first(2);
    pins.picks = predict_picks(pins.list, site);
    pins.snapshot = snapshot_of(pins.list, pins.picks, machine);
    add(pins.findings, check_described_driver(pins.snapshot));
    for (const auto check : {check_picks_on_machine, check_picks_together, check_pin_coverage}) {
        for (auto& finding : check(pins)) {
            finding.fix = as_edits(finding.fix, pins.list.format);
            finding.further_ways.clear();
            pins.findings.push_back(std::move(finding));
        }
    }
    sort_by_depth(pins.findings);
    return pins;
}

} // namespace cudoctor
