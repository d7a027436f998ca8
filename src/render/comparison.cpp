#include "render/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "model/describe.hpp"
#include "render/json/document.hpp"

namespace cudoctor {
namespace {

/// JSON has no infinity and no NaN.
Json number_json(double value) { return std::isfinite(value) ? Json(value) : Json(); }

/// Writes a value as an integer if a double would round it.
Json value_json(ArrayValue value) {
    const auto rounded = static_cast<double>(value);
    if (!std::isfinite(rounded) || rounded == value) {
        return number_json(rounded);
    }
    return value < 0 ? Json(static_cast<std::int64_t>(value))
                     : Json(static_cast<std::uint64_t>(value));
}

void add_spread(Json& json, const std::string& name, const Spread& spread) {
    json["max_" + name] = spread.count > 0 ? number_json(spread.max) : Json();
    json["mean_" + name] = spread.count > 0 ? number_json(spread.mean()) : Json();
}

Json worst_json(const ComparedPair& pair) {
    if (!pair.worst) {
        return {};
    }
    return {{"name", pair.name},
            {"index", pair.worst->index},
            {"a", value_json(pair.worst->a)},
            {"b", value_json(pair.worst->b)}};
}

Json side_json(const std::string& path, const std::optional<ArrayLayout>& layout) {
    if (path.empty()) {
        return {};
    }
    return {{"path", path},
            {"dtype", layout ? Json(layout->type) : Json()},
            {"shape", layout ? Json(layout->shape) : Json()}};
}

void add_figures(Json& json, const ComparedPair& pair) {
    add_spread(json, "abs", pair.absolute);
    add_spread(json, "rel", pair.relative);
    json["worst"] = worst_json(pair);
    json["elements"] = pair.elements;
    json["beyond"] = pair.beyond;
    json["nans"] = pair.nans;
    json["atol"] = pair.tolerance.absolute;
    json["rtol"] = pair.tolerance.relative;
}

/// Merges all pairs into one, which takes the name of the pair with the worst element.
ComparedPair total_of(const Comparison& comparison) {
    ComparedPair total{.tolerance = comparison.tolerance};
    for (const auto& pair : comparison.pairs) {
        if (pair.worst && (!total.worst || pair.absolute.max > total.absolute.max)) {
            total.name = pair.name;
            total.worst = pair.worst;
        }
        total.elements += pair.elements;
        total.beyond += pair.beyond;
        total.nans += pair.nans;
        total.absolute.add(pair.absolute);
        total.relative.add(pair.relative);
    }
    return total;
}

} // namespace

std::string render_comparison_text(const Comparison& comparison, const Findings& findings,
                                   const TextStyle& style) {
    const auto say = [&](const Message& message) { return message.in(style.language); };
    std::vector<Strings> table{split(say(Message("compare.columns")), '|')};
    for (const auto& pair : comparison.pairs) {
        if (!pair.same_shape()) {
            continue;
        }
        Strings& row = table.emplace_back(Strings{pair.name, shape_text(pair.a->shape)});
        for (const Spread& spread : {pair.absolute, pair.relative}) {
            row.push_back(spread.count > 0 ? figure_text(spread.max) : "-");
            row.push_back(spread.count > 0 ? figure_text(spread.mean()) : "-");
        }
        row.push_back(pair.absolute.max > 0 ? say(describe_element(pair.worst.value())) : "-");
    }
    Tolerance widest;
    for (const auto& pair : comparison.pairs) {
        widest = {std::max(widest.absolute, pair.tolerance.absolute),
                  std::max(widest.relative, pair.tolerance.relative)};
    }
    const Message closing =
        findings.empty()
            ? Message("compare.passed")
                  .with("count", static_cast<std::int64_t>(total_of(comparison).elements))
                  .with("atol", figure_text(widest.absolute))
                  .with("rtol", figure_text(widest.relative))
            : Message("compare.failed");
    const std::string skipped =
        comparison.skipped.empty()
            ? ""
            : render_line(Message("compare.skipped").with("names", comparison.skipped), style) +
                  "\n";
    return (table.size() > 1 ? align(table) + "\n" : "") + skipped +
           render_page({}, {}, findings, closing, style);
}

std::string render_comparison_json(const Comparison& comparison, const Findings& findings,
                                   Language language) {
    Json json = document({}, findings, language);
    json["passed"] = findings.empty();
    add_figures(json, total_of(comparison));
    json["files"] = Json::array();
    for (const auto& pair : comparison.pairs) {
        Json file{{"name", pair.name},
                  {"a", side_json(pair.path_a, pair.a)},
                  {"b", side_json(pair.path_b, pair.b)},
                  {"passed", pair.passed()}};
        add_figures(file, pair);
        json["files"].push_back(std::move(file));
    }
    json["skipped"] = comparison.skipped;
    return dump(json);
}

} // namespace cudoctor
