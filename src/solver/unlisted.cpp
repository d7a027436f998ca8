#include "solver/unlisted.hpp"

#include <algorithm>

namespace cudoctor {
namespace {

/// Returns the oldest release that the specifiers allow, or one just after it for ">".
std::string first_release(const std::string& specifiers) {
    Version first;
    std::string text;
    for (const auto& clause : split_words(specifiers, ",")) {
        const std::string written(before(before(trim(clause, "<>=!~"), "+"), ".*"));
        const Version release = Version::parse(written);
        if (!clause.starts_with('<') && !clause.starts_with('!') && release >= first) {
            first = release;
            text = clause.starts_with('>') && !clause.starts_with(">=")
                       ? Version{release.major(), release.minor(), release.part(2) + 1}.text()
                       : written;
        }
    }
    return text;
}

/// Returns the listed builds of the request's product or package, newest first.
BuildSet builds_of(const Request& request) {
    BuildSet builds;
    for (const auto& build : known_builds()) {
        if (build.product == request.product &&
            (request.package.empty() || request.package == build.package)) {
            builds.push_back(&build);
        }
    }
    return builds;
}

/// Returns the listed release that stands for `wanted`, or an unknown version if none does.
Version model_for(const Version& wanted, const BuildSet& listed) {
    const Version newest = Version::parse(listed.front()->version);
    if (wanted > newest) { // A number far ahead is a slip, such as 26 for 2.6.
        return wanted.major() <= newest.major() + 1 ? newest : Version();
    }
    const auto same_minor = std::ranges::find(listed, wanted.first(2), [](const Build* build) {
        return Version::parse(build->version).first(2);
    });
    return listed.front()->product->is_sampled && same_minor != listed.end()
               ? Version::parse((*same_minor)->version)
               : Version();
}

} // namespace

void assume_unlisted_release(Request& request) {
    const BuildSet listed = builds_of(request);
    const Dependency wanted{request.product->id, request.specifiers};
    const auto is_wanted = [&](const Build* build) {
        return wanted.allows_any_build_of(build->version);
    };
    const std::string release = first_release(request.specifiers);
    if (listed.empty() || release.empty() || request.product->is_archive ||
        std::ranges::any_of(listed, is_wanted)) {
        return;
    }
    const Version model = model_for(Version::parse(release), listed);
    for (const Build* build : listed) {
        // The address of a makers' wheel cannot be guessed for another release.
        if (!model.known() || Version::parse(build->version) != model || build->makers != nullptr) {
            continue;
        }
        Build assumed = *build;
        assumed.version = release;
        assumed.like = Version::parse(release) > model ? build->version : "";
        request.assumed.push_back(std::make_shared<const Build>(std::move(assumed)));
    }
}

} // namespace cudoctor
