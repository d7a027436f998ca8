#include "apply/packages/release_search.hpp"

#include "base/lists.hpp"

namespace cudoctor {
namespace {

constexpr int try_limit = 12;

/// Returns the limit for the next try. `stride` counts the minor releases that it skips.
std::string limit_below(const Package& tried, ReleaseSearch search, int& stride) {
    const Version release = Version::parse(tried.version);
    if (release.size() < 2 || release.first(2) == Version{0, 0}) {
        return tried.version.substr(0, tried.version.find('+'));
    }
    if (search == ReleaseSearch::EachRelease) {
        return release.text(); // This skips a release's other post-releases too.
    }
    const int minor = release.minor() + 1 - stride;
    stride = minor > 0 ? stride * 2 : 1;
    if (minor <= 0 && release.major() == 0) {
        return release.first(2).text();
    }
    return Version{release.major(), std::max(minor, 0)}.text();
}

InstallPackages* find_search(Fix& steps) {
    for (auto& step : steps) {
        if (auto* const install = std::get_if<InstallPackages>(&step.action);
            install != nullptr && install->search != ReleaseSearch::None) {
            return install;
        }
    }
    return nullptr;
}

UnfitReleases nothing_fits(const Strings& tried) {
    return UnfitReleases({{.code = Code::DependencyMismatch,
                           .severity = Severity::Note,
                           .subject = "pip",
                           .message = Message("repair.staged-failed").with("packages", tried)}});
}

} // namespace

Strings change_packages(Transaction& transaction, const Python& python, Fix steps,
                        const StagedCheck& check) {
    InstallPackages* const searching = find_search(steps);
    const std::string request = searching != nullptr ? searching->packages.front() : "";
    Strings tried;
    for (int stride = 1; std::ssize(tried) < try_limit;) {
        PackageAttempt attempt;
        try {
            attempt = try_packages(transaction, python, steps, check);
        } catch (const UnfitReleases&) {
            if (tried.empty()) {
                throw;
            }
            break; // There is no older release.
        }
        if (attempt.is_applied) {
            return std::move(attempt.files);
        }
        const Package* const staged = find_first(attempt.staged, [&](const Package& package) {
            return searching != nullptr && package.name == Dependency::parse(request).package;
        });
        if (staged == nullptr) {
            for (const auto& package : attempt.staged) {
                tried.push_back(package.title());
            }
            break;
        }
        tried.push_back(staged->title());
        transaction.context().tell(Message("repair.trying-older").with("package", staged->title()));
        searching->packages.front() =
            request + ",<" + limit_below(*staged, searching->search, stride);
    }
    throw nothing_fits(tried);
}

} // namespace cudoctor
