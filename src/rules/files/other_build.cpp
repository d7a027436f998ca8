#include "rules/files/rules.hpp"
#include "tables/builds.hpp"
#include "tables/products.hpp"

namespace cudoctor {
Fix other_build_fix(const InspectedFile& file) {
    const std::string& product = file.build.product;
    const Product* const planned = find_product(product.empty() ? file.build.package : product);
    if (planned != nullptr && file.kind == FileKind::Wheel) {
        return {{Message("inspect.fix-plan"), Manual{{"cudoctor", "plan", planned->id}}}};
    }
    if (file.kind == FileKind::Sdk) {
        return {{Message("inspect.fix-other-sdk").with("page", profile_of(product).page)}};
    }
    for (const auto& header : version_headers()) {
        if (header.product == product && file.kind != FileKind::Wheel) {
            return {{Message("inspect.fix-other-at")
                         .with("name", file.name)
                         .with("page", header.page)}};
        }
    }
    return {{Message("inspect.fix-other").with("name", file.name)}};
}

} // namespace cudoctor
