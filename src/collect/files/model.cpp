#include "collect/files/model.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "formats/signature.hpp"

namespace cudoctor {
namespace {

std::string start_of(const Host& host, const std::string& path) {
    const auto file = host.open(path);
    return file ? read_start(**file).value_or("") : "";
}

std::string ending_of(const Host& host, const std::string& path) {
    const std::string name = lower(host.paths().name(path));
    return has_text(name, ".") ? name.substr(name.rfind('.')) : "";
}

std::string prefix_of(const Host& host, const std::string& path) {
    return path.substr(0, path.size() - ending_of(host, path).size());
}

std::string beside(const Host& host, const std::string& path, std::string_view name) {
    return host.paths().join(host.paths().parent(path), name);
}

std::string first_file(const Host& host, const Strings& paths) {
    const auto* found = find_first(paths, [&](const std::string& p) { return host.is_file(p); });
    return found != nullptr ? *found : "";
}

bool names_graph(const Host& host, const std::string& path) {
    const std::string name = host.paths().name(path);
    const std::string prefix = prefix_of(host, path);
    if (ending_of(host, path) == ".json") {
        return starts_like_pir(decode_marked_text(start_of(host, path))) ||
               (host.is_file(prefix + ".pdiparams") && !host.is_file(prefix + ".pdmodel"));
    }
    return ending_of(host, path) == ".pdmodel" || name == "__model__" ||
           (name == "model" && host.is_file(beside(host, path, "params")));
}

bool names_weights(const Host& host, const std::string& path) {
    return contains(Strings{".pdiparams", ".pdparams", ".pdopt", ".pdema", ".pdstates"},
                    ending_of(host, path)) ||
           host.paths().name(path) == "__params__";
}

std::string graph_with_prefix(const Host& host, const std::string& prefix) {
    const Strings graphs{prefix + ".json", prefix + ".pdmodel"};
    const auto* found = find_first(graphs, [&](const std::string& path) {
        return host.is_file(path) && names_graph(host, path);
    });
    return found != nullptr ? *found : "";
}

std::string weights_of(const Host& host, const std::string& graph) {
    const std::string prefix = prefix_of(host, graph);
    Strings candidates{prefix + ".pdiparams"};
    if (ending_of(host, graph).empty()) {
        append(candidates, {beside(host, graph, "__params__"), beside(host, graph, "params")});
    }
    Strings spare = host.entries(host.paths().parent(graph), "", ".pdiparams");
    std::erase_if(spare, [&](const std::string& path) {
        return !graph_with_prefix(host, prefix_of(host, path)).empty();
    });
    if (spare.size() == 1) {
        candidates.push_back(spare.front());
    }
    candidates.push_back(prefix + ".pdparams");
    return first_file(host, candidates);
}

template <typename Content>
std::uint64_t read_into(const Host& host, ModelFile& file, Content& content,
                        FileResult<Content> (*read)(const File&)) {
    const auto opened = host.open(file.path);
    auto result = opened ? read(**opened) : opened.error();
    if (result) {
        content = std::move(*result);
    } else {
        const std::string start = start_of(host, file.path);
        const FileSignature signature = signature_of(start);
        const bool text = signature == FileSignature::Text || signature == FileSignature::Markup;
        file.error = result.error();
        file.is_checkpoint = starts_like_pickle(start);
        file.headline =
            text && !starts_like_pir(decode_marked_text(start)) ? headline_of(start) : "";
    }
    return opened ? (*opened)->size() : 0;
}

} // namespace

InspectedFile inspect_model(const Host& host, const std::string& graph,
                            const std::string& weights) {
    InspectedFile file{.path = graph.empty() ? weights : graph};
    file.name = host.paths().name(file.path);
    InspectedModel& model =
        file.model.emplace(InspectedModel{.graph_file = {graph}, .weights_file = {weights}});
    if (!graph.empty()) {
        file.size += read_into(host, model.graph_file, model.graph, read_graph);
    }
    if (!weights.empty()) {
        file.size += read_into(host, model.weights_file, model.stored, read_weights);
    }
    model.separate_weights =
        weights.empty() && !model.graph.weights.empty() &&
        std::ranges::all_of(model.graph.weights, [&](const TensorSpec& tensor) {
            return host.is_file(beside(host, graph, tensor.name));
        });
    file.kind = graph.empty() ? FileKind::Weights : FileKind::Model;
    if ((graph.empty() ? model.weights_file : model.graph_file).is_checkpoint) {
        file.kind = FileKind::Checkpoint;
    }
    return file;
}

std::optional<InspectedFile> inspect_model_at(const Host& host, const std::string& path) {
    std::string graph = path;
    if (!host.is_file(path)) {
        graph = graph_with_prefix(host, path);
    } else if (names_weights(host, path)) {
        graph = host.paths().name(path) == "__params__"
                    ? first_file(host, {beside(host, path, "__model__")})
                    : graph_with_prefix(host, prefix_of(host, path));
        return inspect_model(host, starts_like_pickle(start_of(host, path)) ? "" : graph, path);
    } else if (!names_graph(host, path)) {
        const std::string start = start_of(host, path);
        const auto file = host.open(path);
        const bool may_be_one = start.starts_with('\n') || starts_like_pir(start);
        if (!may_be_one || !file || read_graph(**file).value_or({}).outputs.empty()) {
            return std::nullopt;
        }
    }
    return graph.empty() ? std::nullopt
                         : std::optional(inspect_model(host, graph, weights_of(host, graph)));
}

std::vector<InspectedFile> inspect_models_among(const Host& host, const Strings& paths) {
    std::vector<InspectedFile> models;
    Strings taken;
    for (const auto& path : paths) {
        if (names_graph(host, path)) {
            taken.push_back(weights_of(host, path));
            models.push_back(inspect_model(host, path, taken.back()));
        }
    }
    const bool has_graph = !models.empty();
    for (const auto& path : paths) {
        const std::string ending = ending_of(host, path);
        if (!contains(taken, path) &&
            (ending == ".pdiparams" || (ending == ".pdparams" && !has_graph))) {
            models.push_back(inspect_model(host, "", path));
        }
    }
    return models;
}

std::optional<InspectedFile> inspect_model_pair(const Host& host, const Strings& items) {
    if (items.size() != 2) {
        return std::nullopt;
    }
    std::string graph = host.absolute(items.front());
    std::string weights = host.absolute(items.back());
    if (names_weights(host, graph)) {
        std::swap(graph, weights);
    }
    const bool pair = host.is_file(graph) && host.is_file(weights) && names_graph(host, graph) &&
                      names_weights(host, weights);
    return pair ? std::optional(inspect_model(host, graph, weights)) : std::nullopt;
}

} // namespace cudoctor
