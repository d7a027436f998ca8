#include "tables/frameworks.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/lists.hpp"

namespace cudoctor {
namespace {

ReleaseRange range_of(const DataNode& row) { return {row.version("since"), row.version("before")}; }

std::optional<Message> remark_of(const DataNode& says) {
    return says.children.empty()
               ? std::nullopt
               : std::optional(Message::translated(says.text("en"), says.text("zh")));
}

FrameworkProfile read_profile(const DataNode& table) {
    const Version left_windows = table.version("no_windows_gpu_since");
    FrameworkProfile profile{
        .id = table.key,
        .title = table.text("title"),
        .module = table.text("module"),
        .packages = table.texts("packages"),
        .gpu_package = table.text("gpu_package"),
        .conda_package = table.text("conda_package"),
        .page = table.text("page"),
        .extensions = table.texts("extensions"),
        .own_libraries = table.texts("own_libraries"),
        .namespaces = table.texts("namespaces"),
        .binds = table.text("binds"),
        .package_for_cuda = table.text("package_for_cuda"),
        .no_windows_gpu_since = left_windows.known() ? std::optional(left_windows) : std::nullopt,
        .incompatible_before = table.version("incompatible_before"),
        .serves_cpu_too = table.flag("serves_cpu_too"),
        .has_cpu_builds = table.flag("has_cpu_builds"),
        .compiles_extensions = table.flag("compiles_extensions"),
        .refuses_older_cudnn = table.flag("refuses_older_cudnn"),
        .few_kernels = table.flag("few_kernels"),
        .one_kernel_library = table.flag("one_kernel_library"),
        .brings_its_libraries = table.flag("brings_its_libraries"),
        .brings_main_cudnn = table.flag("brings_main_cudnn"),
        .opens_unversioned_names = table.flag("opens_unversioned_names"),
        .cuda_in_post_release = table.flag("cuda_in_post_release"),
        .without_avx = remark_of(table["without_avx"]),
        .on_missing_library = remark_of(table["on_missing_library"]),
        .on_missing_windows_cudnn = remark_of(table["on_missing_windows_cudnn"]),
        .on_windows_cpu_build = remark_of(table["on_windows_cpu_build"])};
    for (const auto& row : table.rows("loads")) {
        const Feature feature = parse_enum<Feature>(row.text("feature")).value_or(Feature::Gpu);
        profile.loads.push_back(
            {{row.text("stem"), feature}, range_of(row), parse_enum<Os>(row.text("os"))});
    }
    for (const auto& row : table.rows("defaults")) {
        profile.defaults.push_back(
            {row.version("from"), {row.version("cuda"), row.version("cudnn")}});
    }
    for (const auto& row : table.rows("indexes")) {
        profile.indexes.push_back({range_of(row), row.text("marker"), row.texts("options")});
    }
    for (const auto& row : table.rows("ignored_variables")) {
        profile.ignored_variables.emplace_back(row.text("name"), range_of(row));
    }
    return profile;
}

} // namespace

bool ReleaseRange::holds(const Version& release) const {
    // Paddle built from source reports version 0.0.0, which counts as the newest release.
    return release == Version{0} ? !before.known()
                                 : release >= since && (!before.known() || release < before);
}

std::vector<NamedLoad> FrameworkProfile::named_loads(const Version& release, Os os) const {
    std::vector<NamedLoad> named;
    for (const auto& row : loads) {
        if (row.releases.holds(release) && row.os.value_or(os) == os) {
            named.push_back(row.load);
        }
    }
    return named;
}

DefaultBuild FrameworkProfile::default_build(const Version& release) const {
    DefaultBuild newest;
    for (const auto& [from, build] : defaults) {
        newest = release >= from ? build : newest;
    }
    return newest;
}

Version FrameworkProfile::cuda_of_version(std::string_view version) const {
    const Version release = Version::parse(version);
    const int suffix = Version::parse(after(version, ".post")).major();
    if (cuda_in_post_release && suffix > 0 && suffix < 1000) { // A longer suffix is a date.
        // In 1.x the last digit is cuDNN's major: post107 is CUDA 10.0, not 10.7.
        return {suffix / 10, release.major() == 1 ? 0 : suffix % 10};
    }
    return default_build(release).cuda;
}

const std::vector<FrameworkProfile>& framework_profiles() {
    static const std::vector<FrameworkProfile> all = [] {
        std::vector<DataNode> tables = load_data("frameworks.toml").children;
        std::ranges::sort(tables, {}, &DataNode::line);
        return read_rows(tables, read_profile);
    }();
    return all;
}

const FrameworkProfile& profile_of(std::string_view id) {
    static const FrameworkProfile plain;
    const auto found = std::ranges::find(framework_profiles(), id, &FrameworkProfile::id);
    return found != framework_profiles().end() ? *found : plain;
}

const FrameworkProfile* framework_of_library(std::string_view file_name) {
    const std::string stem = LibraryName::parse(file_name).stem;
    return find_first(framework_profiles(), [&](const FrameworkProfile& profile) {
        return contains(profile.own_libraries, stem);
    });
}

const FrameworkProfile* framework_of_package(std::string_view package) {
    return find_first(framework_profiles(), [&](const FrameworkProfile& profile) {
        return contains(profile.packages, package);
    });
}

} // namespace cudoctor
