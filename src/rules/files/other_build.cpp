#include "rules/files/rules.hpp"
#include "tables/products.hpp"

namespace cudoctor {
Fix other_build_fix(const InspectedFile& file) {
    const std::string& product = file.build.product;
    const auto framework = parse_enum<FrameworkId>(product);
    if (framework && framework != FrameworkId::CTranslate2 && file.kind == FileKind::Wheel) {
        return {{Message("inspect.fix-plan"), RunProgram{{"cudoctor", "plan", product}}}};
    }
    if (file.kind == FileKind::Sdk) {
        return {
            {Message("inspect.fix-other-sdk").with("page", profile_of(FrameworkId::Paddle).page)}};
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
