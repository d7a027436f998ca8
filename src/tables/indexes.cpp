#include "tables/indexes.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/text.hpp"

namespace cudoctor {
namespace {

const DataNode& table() {
    static const DataNode data = load_data("indexes.toml");
    return data;
}

} // namespace

const std::vector<MakersIndex>& makers_indexes() {
    static const auto all = read_rows(table().rows("makers"), [](const DataNode& row) {
        return MakersIndex{row.text("framework"), row.text("word"), row.text("page"),
                           row.flag("local_versions")};
    });
    return all;
}

bool is_unlisted_index(const std::string& url) {
    return std::ranges::any_of(table().texts("unlisted"),
                               [&](const std::string& word) { return has_text(url, word); });
}

const std::string& plug_in_prefix(const std::string& framework) {
    return table()["plug_ins"].text(framework);
}

} // namespace cudoctor
