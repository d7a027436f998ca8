#include "solver/builds.hpp"

#include "base/lists.hpp"
#include "fit/companions.hpp"
#include "solver/search.hpp"

namespace cudoctor {
namespace {

const Product* product_of(const Consumer& consumer) {
    return find_first(products(), [&](const Product& p) { return p.framework == consumer.id; });
}

/// Returns requests that pin the other installed CUDA frameworks that the tables know.
Requests neighbours_of(const Snapshot& snapshot, const Consumer& consumer) {
    Requests requests;
    for (const auto& other : snapshot.consumers) {
        if (other.id != consumer.id && product_of(other) != nullptr && other.cuda.known()) {
            const std::string variant = "+" + variant_for_cuda(other.cuda);
            requests.push_back({product_of(other), "==" + Version::parse(other.version).text() +
                                                       (other.cuda.size() > 1 ? variant : "")});
        }
    }
    return requests;
}

std::optional<Build> pick(const Snapshot& snapshot, const Consumer& consumer,
                          const MachineFacts& site, Device device) {
    const Product* const product = product_of(consumer);
    const bool is_x64 =
        snapshot.system.architecture == Architecture::X64 && snapshot.python &&
        (snapshot.python->architecture == Architecture::X64 || !site.python.known());
    if (product == nullptr || !is_x64) {
        return std::nullopt;
    }
    const Version installed = Version::parse(consumer.version);
    const Version& oldest = consumer.profile().incompatible_before;
    Strings ranges{oldest.known() && installed >= oldest ? ">=" + oldest.text() : ""};
    Clashes clashes;
    if (installed.known()) {
        ranges.insert(ranges.begin(),
                      {"==" + installed.text(), "==" + installed.first(1).text() + ".*"});
    }
    for (const Requests& neighbours :
         {device == Device::Cuda ? neighbours_of(snapshot, consumer) : Requests(), Requests()}) {
        for (const auto& range : ranges) {
            for (const bool only_confirmed : {true, false}) {
                Requests requests{{product, range, "", only_confirmed}};
                append(requests, neighbours);
                if (const auto set = newest_set(requests, site, device, clashes)) {
                    return *set->front();
                }
            }
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Build> pick_gpu_build(const Snapshot& snapshot, const Consumer& consumer,
                                    AllowedChanges allowed) {
    MachineFacts site = facts_of(snapshot);
    if (site.capabilities.empty()) {
        return std::nullopt;
    }
    if (allowed != AllowedChanges::None) {
        const Version last = site.last_driver();
        site = site.with_driver(last.known() ? Version{last.major() + 4} : Version());
    }
    if (allowed == AllowedChanges::DriverAndPython) {
        site.python = {};
    }
    return pick(snapshot, consumer, site, Device::Cuda);
}

std::optional<Build> pick_cpu_build(const Snapshot& snapshot, const Consumer& consumer) {
    return pick(snapshot, consumer, facts_of(snapshot), Device::Cpu);
}

std::optional<Build> pick_release(const Snapshot& snapshot, const Consumer& consumer,
                                  const std::string& specifiers) {
    const Product* const product = product_of(consumer);
    if (product == nullptr) {
        return std::nullopt;
    }
    // Add-ons on PyPI are built against PyPI's build, so a framework from there stays with it.
    const Request request{product, specifiers};
    const MachineFacts site = facts_of(snapshot);
    const BuildSet builds = installed_build(snapshot, consumer).options.empty()
                                ? candidates_for(request, consumer.device)
                                : BuildSet();
    for (const Build* build : builds) {
        if (build->options.empty() && !find_misfit(*build, site)) {
            return *build;
        }
    }
    Clashes clashes;
    const auto set = newest_set({request}, site, consumer.device, clashes);
    return set ? std::optional(*set->front()) : std::nullopt;
}

std::string pin_companion(const Snapshot& snapshot, const Companion& rule, const Build& anchor) {
    if (rule.same_version) {
        return rule.package + "==" + anchor.version;
    }
    const Version release = Version::parse(anchor.version);
    const Build* newest = nullptr;
    for (const auto& build : known_builds()) {
        const auto* const asked = find_first(
            build.dependencies, [&](const Dependency& r) { return r.package == anchor.package; });
        if (build.package != rule.package || build.os != snapshot.system.os) {
            continue;
        }
        // A release that came out with the anchor is on every index that has the anchor.
        if (asked != nullptr && !asked->pin().empty() ? asked->allows(anchor.version)
                                                      : build.version == anchor.version) {
            return rule.package + "==" + build.version;
        }
        if (newest == nullptr && asked != nullptr && asked->allows(anchor.version)) {
            newest = &build;
        }
    }
    if (newest != nullptr) {
        // The tables do not say which of the later releases each PyTorch index has.
        return rule.package + "==" +
               (anchor.options.empty() ? newest->version
                                       : Version::parse(newest->version).first(2).text() + ".*");
    }
    // The releases before `free_from` name their anchor exactly, so pip finds the right one.
    return rule.package + (release < rule.first_anchor ? "<" + rule.free_from.text() : "");
}

Build installed_build(const Snapshot& snapshot, const Consumer& consumer) {
    Build build{.package = consumer.package,
                .version = std::string(before(consumer.version, "+")),
                .cuda = consumer.cuda};
    const Version release = Version::parse(consumer.version);
    // A PyPI wheel may have a local version suffix in its version file but not in its metadata.
    const Package* const package = snapshot.python.value().package(consumer.package);
    const std::string named = package != nullptr ? package->version : build.version;
    for (const auto& [releases, marker, options] : consumer.profile().indexes) {
        const bool marked =
            marker == "+" ? has_text(named, marker)
                          : consumer.device == Device::Cuda && has_text(consumer.version, marker);
        if (marked && releases.holds(release) && release != Version{0}) {
            build.local = marker == "+" ? after(named, "+") : "";
            for (std::string option : options) {
                option = replace_all(option, "{cuda}", replace_all(consumer.cuda.text(), ".", ""));
                option = replace_all(option, "{os}", name_of(snapshot.system.os));
                build.options.push_back(replace_all(option, "{local}", build.local));
            }
            break;
        }
    }
    const Build* const sibling = find_first(known_builds(), [&](const Build& other) {
        return other.package == build.package && other.cuda.known() == build.cuda.known() &&
               Version::parse(other.version).major() == release.major();
    });
    build.needs = sibling != nullptr ? sibling->needs : Strings();
    return build;
}

} // namespace cudoctor
