#include "tables/downloads.hpp"

#include <algorithm>
#include <functional>

#include "base/data.hpp"
#include "base/lists.hpp"

namespace cudoctor {
namespace {

const DataNode& data() {
    static const DataNode root = load_data("downloads.toml");
    return root;
}

std::vector<Downloadable> read_downloadables() {
    std::vector<Downloadable> all;
    for (const auto& product : data().rows("product")) {
        const auto releases = read_rows(product.rows("releases"), [](const DataNode& release) {
            return Version::parse(release.value);
        });
        for (const auto& part : product["parts"].children) {
            all.push_back({part.key, product.text("licence"), product.text("folder"), part.value,
                           releases, product.text("wheel").empty(), product.text("wheel"),
                           product.flag("unpacks_wheel")});
        }
    }
    return all;
}

} // namespace

const Downloadable* find_downloadable(std::string_view component) {
    static const std::vector<Downloadable> all = read_downloadables();
    return find_first(all, [&](const Downloadable& d) { return d.component == component; });
}

std::string package_for_cuda(const Downloadable& source, const Version& release, int cuda_major) {
    // TensorRT has a separate package for each CUDA major version only from release 10.
    const bool for_any_cuda =
        source.component == "tensorrt" && release.known() && release.major() < 10;
    return source.wheel + (for_any_cuda ? "" : "-cu" + std::to_string(cuda_major));
}

const std::string& nvidia_download_site() { return data().text("site"); }

const std::string& nvidia_package_index() { return data().text("index"); }

const std::vector<ToolkitPart>& toolkit_parts() {
    static const auto all = read_rows(data()["toolkit"].rows("rows"), [](const DataNode& row) {
        return ToolkitPart{row.texts("keys"), row.text("extra"), row.text("folder"),
                           row.flag("required")};
    });
    return all;
}

Version first_toolkit_in_archives() { return data()["toolkit"].version("first_archives"); }

Version first_toolkit_in_wheels() { return data()["toolkit"].version("first_wheels"); }

std::vector<Version> releases_matching(std::vector<Version> releases, const Version& wanted) {
    std::erase_if(releases, [&](const Version& release) {
        const std::size_t shared = std::min(release.size(), wanted.size());
        return release.first(shared) != wanted.first(shared);
    });
    std::ranges::sort(releases, std::greater());
    return releases;
}

} // namespace cudoctor
