#include "tables/addons.hpp"

#include "base/data.hpp"
#include "base/lists.hpp"
#include "formats/python/dependency.hpp"

namespace cudoctor {
namespace {

const DataNode& table() {
    static const DataNode file = load_data("addons.toml");
    return file;
}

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

bool is_listed_cuda(const Strings& listed, const Version& cuda) {
    return listed.empty() || std::ranges::any_of(listed, [&](const std::string& text) {
               const Version one = Version::parse(text);
               return one.known() == cuda.known() && cuda.first(one.size()) == one;
           });
}

bool MakersWheels::serves(const WheelTarget& target) const {
    const Version python = target.python.first(2);
    return os.value_or(target.os) == target.os && target.release.known() &&
           Dependency{"", anchor}.allows(target.release.text()) &&
           is_listed_cuda(cudas, target.cuda) &&
           (!first_python.known() || (first_python <= python && python <= last_python));
}

std::string MakersWheels::address_for(const WheelTarget& target) const {
    const auto digits = [](const Version& number) {
        return replace_all(number.first(2).text(), ".", "");
    };
    const std::vector<std::pair<std::string_view, std::string>> values{
        {"{version}", version},
        {"{anchor}", target.release.first(2).text()},
        {"{cuda}", target.cuda.first(2).text()},
        {"{major}", target.cuda.first(1).text()},
        {"{cu}", target.cuda.known() ? "cu" + digits(target.cuda) : "cpu"},
        {"{cp}", "cp" + digits(target.python)},
        {"{abi}", target.new_cxx_abi ? "TRUE" : "FALSE"},
        {"{platform}", target.os == Os::Windows ? "win_amd64" : "linux_x86_64"}};
    std::string filled = address;
    for (const auto& [name, value] : values) {
        filled = replace_all(std::move(filled), name, value);
    }
    return filled;
}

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
    static const auto all = read_rows(table().rows("addon"), [](const DataNode& row) {
        return AddOn{.package = row.text("package"),
                     .anchor = row.text("anchor"),
                     .optional = row.flag("optional"),
                     .on_pypi = row.flag("on_pypi"),
                     .lenient = row.flag("lenient"),
                     .os = parse_enum<Os>(row.text("os")),
                     .pairs = read_rows(row.rows("pairs"), read_pair),
                     .build = row.text("build"),
                     .build_variables = row.texts("build_variables"),
                     .wheels = read_wheels(table()["makers"][row.text("makers")])};
    });
    return all;
}

const AddOn* find_addon(std::string_view package) {
    const std::string name = normal_package_name(package);
    return find_first(addons(), [&](const AddOn& addon) { return addon.package == name; });
}

bool has_new_cxx_abi(std::string_view anchor, const Version& release, const Version& cuda) {
    const auto& rows = table()["cxx_abi"][anchor].rows("new");
    return rows.empty() || std::ranges::any_of(rows, [&](const DataNode& row) {
               return release >= row.version("from") && cuda >= row.version("cuda");
           });
}

OldAbiMark old_abi_mark(std::string_view anchor) {
    const DataNode& row = table()["cxx_abi"][anchor];
    return {row.text("library"), row.text("old_symbol")};
}

} // namespace cudoctor
