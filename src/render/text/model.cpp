#include <algorithm>

#include "model/describe.hpp"
#include "render/inspection.hpp"

namespace cudoctor {
namespace {

using Messages = std::vector<Message>;

Messages describe_tensors(const std::vector<TensorSpec>& tensors) {
    Messages lines;
    for (const auto& tensor : tensors) {
        lines.push_back(Message::verbatim(describe_tensor(tensor)));
    }
    return lines;
}

/// Lists the most frequent operator first.
Messages describe_operators(const ModelGraph& graph) {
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
    Messages messages(lines.size());
    std::ranges::transform(lines, messages.begin(), Message::verbatim);
    return messages;
}

} // namespace

std::vector<SummaryRow> describe_model(const InspectedModel& model) {
    const ModelGraph& graph = model.graph;
    std::vector<SummaryRow> rows;
    if (model.has_graph()) {
        Messages format{graph.format == GraphFormat::Pir ? Message("model.pir")
                                                         : Message::verbatim(".pdmodel")};
        if (graph.exported_by.known()) {
            format.push_back(Message("model.exported-by").with("version", graph.exported_by));
        }
        rows.push_back({Message("model.row-format"), {Message::list(format)}});
    }
    rows.push_back({Message("model.row-inputs"), describe_tensors(graph.inputs)});
    rows.push_back({Message("model.row-outputs"), describe_tensors(graph.outputs)});
    rows.push_back({Message("model.row-operators"), describe_operators(graph)});
    if (!model.stored.empty()) {
        rows.push_back({Message("model.row-weights"),
                        {Message("model.stored")
                             .with("count", std::ssize(model.stored))
                             .with("path", model.weights_file.path)}});
    }
    return rows;
}

} // namespace cudoctor
