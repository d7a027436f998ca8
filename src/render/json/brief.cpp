#include "render/json/brief.hpp"

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "render/json/document.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t list_limit = 20;
constexpr std::size_t text_limit = 700;

bool is_bulk(const std::string& key) {
    static const Strings keys{"schema",  "snapshot", "facts",       "manifest",    "libraries",
                              "brings",  "searched", "name_fields", "fingerprint", "link_time",
                              "imports", "command",  "cause_id",    "operators",   "weights"};
    return contains(keys, key);
}

Json shorten(const Json& json, const std::string& key) {
    if (json.is_string()) {
        // A command that is cut would do something else.
        const std::u16string text = to_utf16(json.get<std::string>());
        return text.size() > text_limit && key != "line"
                   ? Json(to_utf8(text.substr(0, text_limit)) + "...")
                   : json;
    }
    if (!json.is_structured()) {
        return json;
    }
    Json brief = json.is_object() ? Json::object() : Json::array();
    for (const auto& [name, value] : json.items()) {
        const bool says_nothing = value.is_null() || (value.is_structured() && value.empty()) ||
                                  (name == "alternative" && value == false);
        if (json.is_array() && brief.size() < list_limit) {
            brief.push_back(shorten(value, key));
        } else if (json.is_object() && !is_bulk(name) &&
                   (!says_nothing || (key.empty() && name == "findings"))) {
            brief[name] = shorten(value, name);
            if (value.is_array() && value.size() > list_limit) {
                brief[name + "_left_out"] = value.size() - list_limit;
            }
        }
    }
    return brief;
}

} // namespace

std::string render_brief(const std::string& json, Language language, const Message& verdict,
                         const std::vector<SummaryRow>& rows) {
    Json whole = Json::object();
    if (verdict != Message()) {
        whole["verdict"] = verdict.in(language);
    }
    for (const auto& row : rows) {
        for (const auto& line : row.lines) {
            whole["summary"][row.label.in(language)].push_back(line.in(language));
        }
    }
    whole.update(Json::parse(json));
    if (whole.contains("path") && whole["path"] == Json("")) {
        whole.erase("path");
    }
    return shorten(whole, "").dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace cudoctor
