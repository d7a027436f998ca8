#include "tables/products.hpp"

#include "base/data.hpp"
#include "base/lists.hpp"
#include "tables/frameworks.hpp"

namespace cudoctor {
namespace {

const std::vector<DataNode>& rows(std::string_view table) {
    static const DataNode data = load_data("products.toml");
    return data[table].rows("rows");
}

} // namespace

std::string product_of_package(const std::string& package) {
    if (const FrameworkProfile* const profile = framework_of_package(package)) {
        return profile->id;
    }
    for (const auto& row : rows("families")) {
        if (package.starts_with(row.text("prefix"))) {
            return row.text("product");
        }
    }
    const Component* const component = component_of_package(package);
    return component != nullptr ? component->id : "";
}

std::string title_of_product(const std::string& product) {
    const Component* const component = find_component(product);
    return component != nullptr ? component->title : profile_of(product).title;
}

const std::vector<VersionHeader>& version_headers() {
    static const std::vector<VersionHeader> all = [] {
        std::vector<VersionHeader> headers;
        for (const auto& row : rows("headers")) {
            headers.push_back({row.text("product"), row.text("file"), {}, row.text("page")});
            for (const auto& part : row.texts("parts")) {
                headers.back().macros.push_back(replace_all(row.text("macro"), "{}", part));
            }
        }
        return headers;
    }();
    return all;
}

Version minimum_capability_of_tensorrt(const Version& tensorrt) {
    Version minimum;
    for (const auto& row : rows("tensorrt_floors")) {
        if (tensorrt >= row.version("from")) {
            minimum = row.version("capability");
        }
    }
    return minimum;
}

} // namespace cudoctor
