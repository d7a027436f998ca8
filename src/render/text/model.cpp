#include "render/text/model.hpp"

#include <algorithm>

#include "model/describe.hpp"

namespace cudoctor {
namespace {

using Rows = std::vector<LabelledRow>;

void add_lines(const Message& label, const Strings& lines, Rows& rows) {
    for (const auto& line : lines) {
        rows.push_back(
            {&line == lines.data() ? label : Message::verbatim(""), {Message::verbatim(line)}});
    }
}

Strings describe_each(const std::vector<TensorSpec>& tensors) {
    Strings lines(tensors.size());
    std::ranges::transform(tensors, lines.begin(), describe_tensor);
    return lines;
}

/// Lists the most frequent operator first.
Strings describe_operators(const ModelGraph& graph) {
    constexpr std::size_t width = 80;
    std::vector<std::pair<std::string, std::int64_t>> counts(graph.operators.begin(),
                                                             graph.operators.end());
    std::ranges::stable_sort(counts, std::greater(), [](const auto& row) { return row.second; });
    Strings lines;
    for (const auto& [name, count] : counts) {
        const std::string item = count > 1 ? name + " x" + std::to_string(count) : name;
        if (lines.empty() || lines.back().size() + item.size() > width) {
            lines.push_back(item);
        } else {
            lines.back() += ", " + item;
        }
    }
    return lines;
}

} // namespace

Rows describe_model(const InspectedModel& model) {
    const ModelGraph& graph = model.graph;
    Rows rows;
    if (model.has_graph()) {
        rows.push_back({Message("model.row-format"),
                        {graph.format == GraphFormat::Pir ? Message("model.pir")
                                                          : Message::verbatim(".pdmodel")}});
        if (graph.exported_by.known()) {
            rows.back().parts.push_back(
                Message("model.exported-by").with("version", graph.exported_by));
        }
    }
    add_lines(Message("model.row-inputs"), describe_each(graph.inputs), rows);
    add_lines(Message("model.row-outputs"), describe_each(graph.outputs), rows);
    add_lines(Message("model.row-operators"), describe_operators(graph), rows);
    if (!model.stored.empty()) {
        rows.push_back({Message("model.row-weights"),
                        {Message("model.stored")
                             .with("count", std::ssize(model.stored))
                             .with("path", model.weights_file.path)}});
    }
    return rows;
}

} // namespace cudoctor
