#include "tables/addons.hpp"

#include "base/data.hpp"
#include "base/lists.hpp"
#include "formats/python/dependency.hpp"

namespace cudoctor {
namespace {

std::vector<MakersWheels> read_wheels(const DataNode& makers) {
    using Kind = MakersWheels::Kind;
    MakersWheels common{Kind::Wheel, makers.text("wheel")};
    if (!makers.text("links").empty()) {
        common = {Kind::Links, makers.text("links")};
    } else if (!makers.text("index").empty()) {
        common = {Kind::Index, makers.text("index")};
    }
    return read_rows(makers.rows("rows"), [&](const DataNode& row) {
        const Strings pythons = row.texts("python");
        return MakersWheels{.kind = common.kind,
                            .address = common.address,
                            .anchor = row.text("anchor"),
                            .cudas = row.texts("cuda"),
                            .first_python = Version::parse(pythons.empty() ? "" : pythons.front()),
                            .last_python = Version::parse(pythons.empty() ? "" : pythons.back()),
                            .os = parse_enum<Os>(row.text("os")),
                            .version = row.text("version"),
                            .releases = row.text("releases")};
    });
}

AddOnPair read_pair(const DataNode& row) { return {row.text("anchor"), row.text("releases")}; }

} // namespace

std::string AddOn::releases_for(const Version& anchor_release) const {
    const AddOnPair* const found = find_first(pairs, [&](const AddOnPair& pair) {
        return anchor_release.known() &&
               Dependency{anchor, pair.anchor}.allows(anchor_release.text());
    });
    return found != nullptr ? found->releases : "";
}

Strings AddOn::anchors_for(std::string_view release) const {
    Strings anchors;
    for (const auto& pair : pairs) {
        if (Version::parse(release).known() && Dependency{package, pair.releases}.allows(release)) {
            anchors.push_back(pair.anchor);
        }
    }
    return anchors;
}

const std::vector<AddOn>& addons() {
    static const auto all = [] {
        const DataNode file = load_data("addons.toml");
        return read_rows(file.rows("addon"), [&](const DataNode& row) {
            return AddOn{.package = row.text("package"),
                         .anchor = row.text("anchor"),
                         .optional = row.flag("optional"),
                         .on_pypi = row.flag("on_pypi"),
                         .lenient = row.flag("lenient"),
                         .os = parse_enum<Os>(row.text("os")),
                         .pairs = read_rows(row.rows("pairs"), read_pair),
                         .build = row.text("build"),
                         .build_variables = row.texts("build_variables"),
                         .wheels = read_wheels(file["makers"][row.text("makers")])};
        });
    }();
    return all;
}

const AddOn* find_addon(std::string_view package) {
    const std::string name = normal_package_name(package);
    return find_first(addons(), [&](const AddOn& addon) { return addon.package == name; });
}

} // namespace cudoctor
