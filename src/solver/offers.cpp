#include "solver/offers.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "fit/companions.hpp"
#include "formats/python/package_version.hpp"
#include "tables/addons.hpp"
#include "tables/indexes.hpp"

namespace cudoctor {
namespace {

std::string variant_of(const Build& build) {
    return build.cuda.known() ? variant_for_cuda(build.cuda) : "cpu";
}

/// A source is an index, told by its address so that mirrors count too.
struct Source {
    enum class Kind : std::uint8_t { Pypi, Makers, Unknown };
    Kind kind = Kind::Pypi;
    std::string url;
    std::string variant; ///< The variant is empty for a page that has all of them.
    const MakersIndex* makers = nullptr;

    static Source at(const std::string& url) {
        const std::string plain = lower(url);
        const Strings parts = split_words(before(plain, "?"), "/");
        const std::string last = parts.empty() ? "" : parts.back();
        const std::string variant = last == "cpu" || cuda_of_variant(last).known() ? last : "";
        if (is_unlisted_index(plain)) {
            return {Kind::Unknown, url};
        }
        for (const auto& makers : makers_indexes()) {
            if (has_text(plain, makers.word) && (!variant.empty() || last == makers.page)) {
                return {Kind::Makers, url, variant, &makers};
            }
        }
        return {last == "simple" || has_text(plain, "pypi") ? Kind::Pypi : Kind::Unknown, url};
    }
};

/// Returns the index on which the build has a local version for each variant, or null.
const MakersIndex* index_with_variants(const Build& build) {
    const Companion* const companion = find_companion(build.package);
    const std::string& framework = companion != nullptr ? companion->anchor : build.package;
    return find_first(makers_indexes(), [&](const MakersIndex& index) {
        return index.has_local_versions && index.framework == framework;
    });
}

/// Returns the framework's builds that a companion was made for. It has a variant for each.
std::vector<const Build*> anchors_of(const Build& build, const std::string& framework) {
    if (build.package == framework) {
        return {&build};
    }
    std::vector<const Build*> anchors;
    const Dependency* const asked = find_first(
        build.dependencies, [&](const Dependency& one) { return one.package == framework; });
    for (const auto& anchor : known_builds()) {
        if (anchor.package == framework && anchor.os == build.os &&
            (asked != nullptr ? asked->allows(anchor.version) : anchor.version == build.version)) {
            anchors.push_back(&anchor);
        }
    }
    return anchors;
}

void add_variants(const std::vector<const Build*>& anchors, const Source& source, Pick pick,
                  std::vector<Pick>& offers) {
    Strings variants;
    for (const Build* anchor : anchors) {
        const bool is_there = source.kind == Source::Kind::Pypi
                                  ? anchor->options.empty()
                                  : source.variant.empty() || source.variant == variant_of(*anchor);
        if (is_there && (source.kind != Source::Kind::Pypi || variants.empty())) {
            add_once(variants, variant_of(*anchor));
        }
    }
    for (const auto& variant : variants) {
        pick.variant = variant;
        pick.build.value().local = source.kind == Source::Kind::Pypi ? "" : variant;
        offers.push_back(pick);
    }
}

void add_offers(const Build& build, const Source& source, const Pin& pin,
                std::vector<Pick>& offers) {
    const bool is_pypi = source.kind == Source::Kind::Pypi;
    const bool is_framework = build.product->anchor.empty();
    const Pick pick{pin, build, is_framework ? variant_of(build) : "", is_pypi ? "" : source.url};
    if (const MakersIndex* const index = index_with_variants(build)) {
        if (is_pypi || source.makers == index) {
            add_variants(anchors_of(build, index->framework), source, pick, offers);
        }
        return;
    }
    const bool is_makers =
        source.makers != nullptr && source.makers->framework == build.product->id &&
        (source.variant.empty() ? build.options.empty() || contains(build.options, "--find-links")
                                : source.variant == variant_of(build));
    if (is_makers || (is_pypi && build.options.empty())) {
        offers.push_back(pick);
    }
}

/// An extra, or the list itself, must name the plug-in.
bool has_its_plug_in(const Build& build, const Pin& pin, const PinList& list) {
    const std::string& prefix = plug_in_prefix(build.product->id);
    if (prefix.empty()) {
        return true;
    }
    Strings words = pin.extras;
    for (const auto& other : list.pins) {
        append(words, other.dependency.package.starts_with(prefix)
                          ? Strings{other.dependency.package}
                          : Strings());
    }
    const std::string text = join(words, " ");
    return has_text(text, "cuda")
               ? build.cuda.known() && has_text(text, "cuda" + build.cuda.first(1).text())
               : !build.cuda.known();
}

/// Returns the package's builds for the system. Where a framework has given up the GPU on Windows,
/// its plain package there is the same as the one for the CPU.
std::vector<Build> builds_of(const std::string& package, Os os) {
    const auto& cpu_since = profile_of(package).no_windows_gpu_since;
    std::vector<Build> builds;
    for (const auto& build : known_builds()) {
        const bool stands_in = os == Os::Windows && cpu_since &&
                               build.package == package + "-cpu" &&
                               Version::parse(build.version) >= *cpu_since;
        if (build.os == os && (build.package == package || stands_in)) {
            builds.push_back(build);
            builds.back().package = package;
        }
    }
    return builds;
}

std::vector<Pick> offers_at(const std::vector<Source>& sources, const Pin& pin, const PinList& list,
                            Os os) {
    std::vector<Pick> offers;
    for (const auto& source : sources) {
        for (const auto& build : builds_of(pin.dependency.package, os)) {
            if (build.makers == nullptr && has_its_plug_in(build, pin, list)) {
                add_offers(build, source, pin, offers);
            }
        }
        if (list.takes_first_index && !offers.empty()) {
            break;
        }
    }
    std::erase_if(offers,
                  [&](const Pick& offer) { return !pin.dependency.allows(offer.version()); });
    // pip takes the highest version on any index, and a local suffix only breaks a tie.
    std::ranges::stable_sort(offers, std::greater(), [](const Pick& offer) {
        return PackageVersion::parse(offer.version());
    });
    return offers;
}

std::vector<Source> sources_for(const Pin& pin, const PinList& list) {
    if (!pin.index.empty()) {
        return {Source::at(pin.index)};
    }
    std::vector<Source> sources;
    for (const auto& url : list.indexes) {
        sources.push_back(Source::at(url));
    }
    if (list.uses_pypi) {
        sources.emplace_back();
    }
    return sources;
}

/// Returns the makers' builds of an exact version, if its suffix or the list's wheels tell the
/// CUDA.
std::vector<Pick> offers_of_makers(const Pin& pin, PinList list, Os os) {
    const std::string local(after(pin.dependency.pin(), "+"));
    const Pin* const runtime = find_first(list.pins, [](const Pin& other) {
        return other.dependency.package.starts_with("nvidia-cuda-runtime");
    });
    std::vector<Source> sources;
    for (const auto& makers : makers_indexes()) {
        sources.push_back(
            {Source::Kind::Makers, "", makers.has_local_versions ? local : "", &makers});
        if (runtime != nullptr && !makers.has_local_versions) {
            const Version cuda = Version::parse(runtime->dependency.pin()).first(2);
            sources.push_back({Source::Kind::Makers, "", variant_for_cuda(cuda), &makers});
        }
    }
    sources.push_back(Source::at(std::string(before(pin.url, "/" + pin.dependency.package + "/"))));
    list.takes_first_index = false;
    std::vector<Pick> offers = offers_at(sources, pin, list, os);
    const bool is_told = std::ranges::all_of(offers, [&](const Pick& offer) {
        return offer.variant == offers.front().variant &&
               (index_with_variants(offer.build.value()) == nullptr || !local.empty());
    });
    offers.resize(is_told && !pin.dependency.pin().empty() ? std::min<std::size_t>(offers.size(), 1)
                                                           : 0);
    return offers;
}

} // namespace

Version cuda_of_variant(std::string_view variant) {
    const std::int64_t number =
        variant.starts_with("cu") ? parse_integer(variant.substr(2)).value_or(0) : 0;
    constexpr int first = 80;
    constexpr int last = 999;
    return number >= first && number <= last
               ? Version{static_cast<int>(number / 10), static_cast<int>(number % 10)}
               : Version();
}

std::vector<Dependency> declared_by(const Build& build) {
    Strings added = build.pins;
    const AddOn* const addon = build.is_paired ? find_addon(build.package) : nullptr;
    for (const auto& range : addon != nullptr ? addon->anchors_for(build.version) : Strings()) {
        append(added, range.starts_with("==") && !range.ends_with('*')
                          ? Strings()
                          : Strings{addon->anchor + range});
    }
    std::vector<Dependency> declared = build.dependencies;
    std::erase_if(declared, [&](const Dependency& one) {
        return contains(added, one.package + one.specifiers);
    });
    return declared;
}

std::vector<Pick> offers_for(const Pin& pin, const PinList& list, const MachineFacts& site) {
    const std::vector<Source> sources =
        pin.url.empty() ? sources_for(pin, list) : std::vector<Source>();
    // An index that the tables do not know may have any build. So may a page of all PyTorch's.
    const bool is_open = std::ranges::any_of(sources, [](const Source& source) {
        return source.kind == Source::Kind::Unknown ||
               (source.makers != nullptr && source.makers->has_local_versions &&
                source.variant.empty());
    });
    const bool has_local = has_text(pin.dependency.specifiers, "+");
    std::vector<Pick> offers =
        is_open && !has_local && profile_of(pin.dependency.package).is_known()
            ? std::vector<Pick>()
            : offers_at(sources, pin, list, site.os);
    if (!offers.empty()) {
        return offers;
    }
    offers = offers_of_makers(pin, list, site.os);
    Pick unknown{pin, {}, std::string(after(pin.dependency.pin(), "+"))};
    const auto is_listed_for = [&](Os os) {
        return std::ranges::any_of(builds_of(pin.dependency.package, os), [&](const Build& build) {
            return pin.dependency.allows_any_build_of(build.version);
        });
    };
    Pick pick = offers.empty() ? unknown : offers.front();
    pick.is_for_other_system = pin.url.empty() && !is_listed_for(site.os) &&
                               is_listed_for(site.os == Os::Linux ? Os::Windows : Os::Linux);
    // The tables do not list every release of every index, but PyPI has no local versions.
    const bool only_pypi = std::ranges::all_of(
        sources, [](const Source& source) { return source.kind == Source::Kind::Pypi; });
    const bool names_its_index = std::ranges::any_of(
        sources, [&](const Source& source) { return has_local && source.variant == pick.variant; });
    pick.is_on_no_index = pin.url.empty() && !is_open && !names_its_index &&
                          (is_listed_for(site.os) || (has_local && only_pypi));
    return {pick};
}

} // namespace cudoctor
