#include "tables/frameworks.hpp"

#include "base/data.hpp"

namespace cudoctor {
namespace {

const DataNode& table_of(FrameworkId id) {
    static const DataNode file = load_data("frameworks.toml");
    return file[name_of(id)];
}

} // namespace

const FrameworkProfile& profile_of(FrameworkId id) {
    static const std::vector<FrameworkProfile> profiles = [] {
        std::vector<FrameworkProfile> all;
        for (const auto name : names_of(FrameworkId{})) {
            const DataNode& table = table_of(parse_enum<FrameworkId>(name).value());
            all.push_back({table.text("title"), table.texts("packages"), table.text("gpu_package"),
                           table.text("page"), table.flag("serves_cpu_too"),
                           table.flag("refuses_older_cudnn"), table.flag("few_kernels")});
        }
        return all;
    }();
    return profiles.at(static_cast<std::size_t>(id));
}

std::vector<NamedLoad> named_loads(FrameworkId id, const Version& release, Os os) {
    std::vector<NamedLoad> loads;
    for (const auto& row : table_of(id).rows("loads")) {
        const Version before = row.version("before");
        // Paddle's builds from source call themselves 0.0.0.
        const bool in_range = release == Version{0} ? !before.known()
                                                    : release >= row.version("since") &&
                                                          (!before.known() || release < before);
        if (in_range && parse_enum<Os>(row.text("os")).value_or(os) == os) {
            loads.push_back({row.text("stem"),
                             parse_enum<Feature>(row.text("feature")).value_or(Feature::Gpu)});
        }
    }
    return loads;
}

DefaultBuild default_build(FrameworkId id, const Version& release) {
    DefaultBuild build;
    for (const auto& row : table_of(id).rows("defaults")) {
        if (release >= row.version("from")) {
            build = {row.version("cuda"), row.version("cudnn")};
        }
    }
    return build;
}

Version cuda_of_paddle_release(std::string_view version) {
    const Version release = Version::parse(version);
    const int suffix = Version::parse(after(version, ".post")).major();
    if (suffix > 0 && suffix < 1000) { // A longer one is a date.
        // In 1.x the last digit is cuDNN's major: post107 is CUDA 10.0, not 10.7.
        return {suffix / 10, release.major() == 1 ? 0 : suffix % 10};
    }
    return default_build(FrameworkId::Paddle, release).cuda;
}

} // namespace cudoctor
