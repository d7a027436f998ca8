#include "solver/builds.hpp"

#include "base/lists.hpp"
#include "solver/search.hpp"

namespace cudoctor {
namespace {

constexpr std::string_view torch_index = "https://download.pytorch.org/whl/";
constexpr std::string_view paddle_site = "https://www.paddlepaddle.org.cn/";

const Product* product_of(const Framework& framework) {
    return find_first(products(), [&](const Product& p) { return p.framework == framework.id; });
}

/// The other CUDA builds that are installed, as far as the tables know them.
Requests neighbours_of(const Snapshot& snapshot, const Framework& framework) {
    Requests requests;
    for (const auto& other : snapshot.frameworks) {
        if (other.id != framework.id && product_of(other) != nullptr && other.cuda.known()) {
            const std::string variant = "+cu" + replace_all(other.cuda.text(), ".", "");
            requests.push_back({product_of(other), "==" + Version::parse(other.version).text() +
                                                       (other.cuda.size() > 1 ? variant : "")});
        }
    }
    return requests;
}

std::optional<Build> pick(const Snapshot& snapshot, const Framework& framework,
                          const MachineFacts& site, Device device) {
    const Product* const product = product_of(framework);
    const bool is_x64 =
        snapshot.system.architecture == Architecture::X64 && snapshot.python &&
        (snapshot.python->architecture == Architecture::X64 || !site.python.known());
    if (product == nullptr || !is_x64) {
        return std::nullopt;
    }
    const Version installed = Version::parse(framework.version);
    // Programs written for Paddle 2 or 3 do not run on Paddle 1.
    const bool left_paddle_1 = framework.id == FrameworkId::Paddle && installed.major() > 1;
    Strings ranges{left_paddle_1 ? ">=2" : ""};
    if (installed.known()) {
        ranges.insert(ranges.begin(),
                      {"==" + installed.text(), "==" + installed.first(1).text() + ".*"});
    }
    for (const Requests& neighbours :
         {device == Device::Cuda ? neighbours_of(snapshot, framework) : Requests(), Requests()}) {
        for (const auto& range : ranges) {
            for (const bool only_confirmed : {true, false}) {
                Requests requests{{product, range, "", only_confirmed}};
                append(requests, neighbours);
                if (const auto set = newest_set(requests, site, device)) {
                    return *set->front();
                }
            }
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Build> pick_gpu_build(const Snapshot& snapshot, const Framework& framework,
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
    return pick(snapshot, framework, site, Device::Cuda);
}

std::optional<Build> pick_cpu_build(const Snapshot& snapshot, const Framework& framework) {
    return pick(snapshot, framework, facts_of(snapshot), Device::Cpu);
}

std::string pin_companion(const Snapshot& snapshot, const Companion& rule, const Build& anchor) {
    if (rule.same_version) {
        return rule.package + "==" + anchor.version;
    }
    const Version release = Version::parse(anchor.version);
    const Build* newest = nullptr;
    for (const auto& build : known_builds()) {
        const auto* const asked = find_first(
            build.requirements, [&](const Requirement& r) { return r.package == anchor.package; });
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
        // The tables do not tell which of the later releases an index of PyTorch's has.
        return rule.package + "==" +
               (anchor.options.empty() ? newest->version
                                       : Version::parse(newest->version).first(2).text() + ".*");
    }
    // The releases before `free_from` name their anchor exactly, so pip finds the right one.
    return rule.package + (release < rule.first_anchor ? "<" + rule.free_from.text() : "");
}

Build installed_build(const Snapshot& snapshot, const Framework& framework) {
    Build build{.package = framework.package,
                .version = std::string(before(framework.version, "+")),
                .cuda = framework.cuda};
    const Version version = Version::parse(framework.version);
    if (framework.id == FrameworkId::Torch) {
        // PyPI's wheels have the suffix in their version file, but not in their name.
        const Package* const package = snapshot.python.value().package("torch");
        build.local = package != nullptr ? after(package->version, "+") : "";
        if (!build.local.empty()) {
            build.options = {"--index-url", std::string(torch_index) + build.local};
        }
    }
    if (framework.id != FrameworkId::Paddle) {
        return build;
    }
    if (framework.device == Device::Cuda && version.major() < 3) {
        build.needs = {"cudnn", "cublas"};
    }
    if (framework.device == Device::Cuda && version >= Version{2, 6, 2} &&
        (version.major() > 2 || has_text(framework.version, ".post"))) {
        build.options = {"--index-url", std::string(paddle_site) + "packages/stable/cu" +
                                            replace_all(framework.cuda.text(), ".", "") + "/"};
    } else if (version.major() == 2 && has_text(framework.version, ".post")) {
        build.options = {
            "--find-links",
            std::string(paddle_site).append("whl/").append(name_of(snapshot.system.os)) +
                "/mkl/avx/stable.html"};
    }
    return build;
}

} // namespace cudoctor
