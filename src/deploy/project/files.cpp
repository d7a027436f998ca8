#include "deploy/project/files.hpp"

#include <array>

#include "base/data.hpp"
#include "base/encoding.hpp"
#include "model/deployment.hpp"
#include "model/describe.hpp"

namespace cudoctor {
namespace {

/// Replaces the @placeholders@ in one pass, so that a value is never mistaken for a placeholder.
std::string fill(std::string_view text, const std::map<std::string, std::string>& values) {
    const Strings pieces = split(text, '@');
    std::string filled;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        filled += i % 2 == 0 ? pieces[i] : values.at(pieces[i]);
    }
    return filled;
}

/// Guesses the min, opt and max of a dynamic dimension: a small batch, an image size that
/// detectors' strides divide, or the length of a sentence.
std::array<std::int64_t, 3> guess_sizes(const Shape& shape, std::size_t dimension) {
    if (shape[dimension] >= 0) {
        return {shape[dimension], shape[dimension], shape[dimension]};
    }
    if (dimension == 0) {
        return {1, 1, 4};
    }
    if (shape.size() == 4 && dimension == 1 && shape[3] != 3 && shape[3] != 1) {
        return {3, 3, 3};
    }
    return shape.size() == 4 ? std::array<std::int64_t, 3>{32, 224, 1024}
                             : std::array<std::int64_t, 3>{1, 16, 128};
}

std::string input_section(const TensorSpec& input) {
    const bool plain = input.name.find_first_of(" #;") == std::string::npos;
    std::string section =
        "[input " + (plain ? input.name : '"' + input.name + '"') + "]\ntype = " + input.type;
    std::size_t which = 0;
    for (const char* key : {"min", "opt", "max"}) {
        Strings sizes;
        for (std::size_t dimension = 0; dimension < input.shape.size(); ++dimension) {
            sizes.push_back(std::to_string(guess_sizes(input.shape, dimension).at(which)));
        }
        section.append("\n").append(key).append(" = ").append(sizes.empty() ? "[]"
                                                                            : join(sizes, ", "));
        ++which;
    }
    return section;
}

/// Returns an indented code block, so that Markdown does not interpret the tensors' names.
std::string list_tensors(const ModelGraph& graph, Language language) {
    Strings lines;
    for (const auto& [label, tensors] : {std::pair(Message("model.row-inputs"), &graph.inputs),
                                         std::pair(Message("model.row-outputs"), &graph.outputs)}) {
        lines.push_back("    " + label.in(language));
        for (const auto& tensor : *tensors) {
            lines.push_back("      " + printable(describe_tensor(tensor)));
        }
    }
    return join(lines, "\n");
}

} // namespace

std::string project_graph(const ModelGraph& graph) {
    return graph.format == GraphFormat::Pir ? "model/inference.json" : "model/inference.pdmodel";
}

std::map<std::string, std::string> project_files(const BuildFacts& sdk, const std::string& sdk_path,
                                                 const InspectedModel& model, Language language) {
    std::map<std::string, std::string> files;
    for (const auto& [name, content] : embedded_data()) {
        if (name.starts_with("sdk/")) {
            files["third_party/cudoctor/" + std::string(after(name, "/"))] = content;
        } else if (name.starts_with("templates/project/src/") ||
                   name.starts_with("templates/project/cmake/")) {
            files[std::string(after(name, "project/"))] = content;
        }
    }
    Strings sections;
    for (const auto& input : model.graph.inputs) {
        sections.push_back(input_section(input));
    }
    const std::string tag(name_of(language));
    files["CMakeLists.txt"] = embedded_file("templates/project/CMakeLists.txt");
    files[".gitignore"] = embedded_file("templates/project/gitignore");
    files[sdk_note_name] = sdk_path + "\n";
    files["README.md"] = fill(embedded_file("templates/project/README." + tag + ".md"),
                              {{"tensors", list_tensors(model.graph, language)}});
    files[settings_name] = fill(embedded_file("templates/project/settings." + tag + ".ini"),
                                {{"graph", project_graph(model.graph)},
                                 {"weights", model.graph.weights.empty() ? "" : project_weights},
                                 {"device", sdk.device == Device::Cuda ? "gpu" : "cpu"},
                                 {"inputs", join(sections, "\n\n")}});
    return files;
}

} // namespace cudoctor
