#include "tables/products.hpp"

#include "base/data.hpp"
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
    if (product == toolkit_product || product == driver_product) {
        return product == toolkit_product ? "CUDA Toolkit" : "NVIDIA driver";
    }
    const Component* const component = find_component(product);
    return component != nullptr ? component->title : profile_of(product).title;
}

const std::vector<VersionHeader>& version_headers() {
    static const auto all = read_rows(rows("headers"), [](const DataNode& row) {
        const Strings macros = read_rows(row.rows("parts"), [&](const DataNode& part) {
            return replace_all(row.text("macro"), "{}", part.value);
        });
        return VersionHeader{row.text("product"), row.text("file"), macros, row.text("page")};
    });
    return all;
}

const std::vector<InstallerName>& installer_names() {
    static const auto all = read_rows(rows("installers"), [](const DataNode& row) {
        return InstallerName{row.text("product"), parse_enum<Os>(row.text("os")).value(),
                             row.text("pattern")};
    });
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
