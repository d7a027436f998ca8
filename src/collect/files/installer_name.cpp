#include "collect/files/installer_name.hpp"

#include <re2/re2.h>

#include <map>

#include "tables/products.hpp"

namespace cudoctor {
namespace {

using Groups = std::map<std::string, std::string>;

std::optional<Groups> match(const std::string& pattern, const std::string& text) {
    const RE2 regex(pattern);
    std::vector<re2::StringPiece> pieces(static_cast<std::size_t>(regex.NumberOfCapturingGroups()) +
                                         1);
    if (!regex.Match(text, 0, text.size(), RE2::ANCHOR_BOTH, pieces.data(),
                     static_cast<int>(pieces.size()))) {
        return std::nullopt;
    }
    Groups groups;
    for (const auto& [name, index] : regex.NamedCapturingGroups()) {
        groups[name] = std::string(pieces.at(static_cast<std::size_t>(index)));
    }
    return groups;
}

DecodedName describe(const InstallerName& known, Groups groups) {
    DecodedName name{.kind = FileKind::Program};
    const auto note = [&](const std::string& text, const char* key, const std::string& value) {
        if (!value.empty()) {
            name.fields.push_back({text, key, value});
        }
    };
    const bool is_driver = known.product == driver_product;
    const std::string& version = groups[is_driver ? "driver" : "version"];
    const Version cuda =
        Version::parse(known.product == toolkit_product ? version : groups["cuda"]).first(2);
    name.build = {.product = known.product,
                  .version = version,
                  .os = known.os,
                  .device = is_driver ? Device::Unknown : Device::Cuda,
                  .cuda = cuda,
                  .driver = Version::parse(groups["driver"])};
    note(groups["product"], "product", title_of_product(known.product));
    note(version, "version", version);
    note(groups["cuda"], "cuda", groups["cuda"]);
    note(groups["driver"], "driver", is_driver ? "" : groups["driver"]);
    note(groups["os"], "os", std::string(name_of(known.os)));
    if (const std::string& processor = groups["arm"]; !processor.empty()) {
        name.build.architecture = Architecture::Arm64;
        note(processor, "architecture", std::string(name_of(Architecture::Arm64)));
    }
    return name;
}

} // namespace

std::optional<DecodedName> decode_installer(const std::string& file_name) {
    for (const auto& known : installer_names()) {
        if (auto groups = match(known.pattern, lower(file_name))) {
            return describe(known, std::move(*groups));
        }
    }
    return std::nullopt;
}

} // namespace cudoctor
