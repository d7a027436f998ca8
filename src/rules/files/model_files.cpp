#include <algorithm>

#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/files/rules.hpp"

namespace cudoctor {
namespace {

Finding wrong_file(const ModelFile& file, Message message, std::vector<Evidence> evidence,
                   Fix fix) {
    return {.code = Code::ModelFilesWrong,
            .subject = base_name(file.path),
            .message = std::move(message),
            .evidence = std::move(evidence),
            .fix = std::move(fix)};
}

Fix export_steps() {
    return {{Message("model.fix-load")},
            {Message("model.fix-save")},
            {.text = Message("model.fix-suite"), .alternative = true}};
}

Finding report_unreadable(const ModelFile& file) {
    const std::string name = base_name(file.path);
    if (file.is_checkpoint) {
        return wrong_file(file, Message("model.is-checkpoint").with("name", name),
                          {found(Message("model.pickle").with("path", file.path))}, export_steps());
    }
    Message reason = Message::of("file-error", file.error.value());
    if (!file.headline.empty()) {
        reason = Message("inspect.fault-text").with("text", file.headline);
    } else if (file.error == FileError::WrongFormat) {
        reason = Message("model.other-format");
    } else if (file.error == FileError::TooLarge) {
        reason = Message("model.too-large");
    }
    Finding finding = wrong_file(
        file, Message("model.unreadable").with("name", name),
        {found(Message("summary.labelled").with("label", file.path).with("text", reason))},
        {{has_text(file.headline, "git-lfs") ? Message("model.fix-lfs")
                                             : Message("model.fix-again")}});
    if (file.error == FileError::TooLarge) { // A size over our limit is no fault of the file.
        finding.code = Code::FileUnreadable;
        finding.severity = Severity::Note;
        finding.fix.clear();
    }
    return finding;
}

/// Paddle picks the parser by the file extension alone, and crashes on the other format.
std::optional<Finding> check_ending(const InspectedModel& model) {
    const std::string& path = model.graph_file.path;
    const bool pir = model.graph.format == GraphFormat::Pir;
    if (pir == path.ends_with(".json")) {
        return std::nullopt;
    }
    const std::string name = base_name(path);
    const std::size_t ending = has_text(name, ".") ? name.size() - name.rfind('.') : 0;
    const std::string proper = path.substr(0, path.size() - ending) + (pir ? ".json" : ".pdmodel");
    return wrong_file(model.graph_file, Message("model.wrong-ending").with("name", name),
                      {because(Message("model.by-ending"))},
                      {{Message("inspect.fix-rename"), RenameFile{path, proper}}});
}

/// Ignores dimensions of 1, because releases differ on whether a scalar has the shape [] or [1].
bool same_size(Shape wanted, Shape stored) {
    if (std::ranges::any_of(wanted, [](std::int64_t extent) { return extent < 0; })) {
        return true;
    }
    std::erase(wanted, 1);
    std::erase(stored, 1);
    return wanted == stored;
}

std::optional<Finding> check_weights(const InspectedModel& model) {
    constexpr std::size_t shown_limit = 3;
    const auto& wanted = model.graph.weights;
    std::vector<Evidence> evidence;
    if (wanted.size() != model.stored.size()) {
        evidence.push_back(found(Message("model.counts")
                                     .with("wanted", std::ssize(wanted))
                                     .with("stored", std::ssize(model.stored))));
    } else {
        for (std::size_t i = 0; i < wanted.size() && evidence.size() < shown_limit; ++i) {
            if (!same_size(wanted[i].shape, model.stored[i].shape)) {
                evidence.push_back(found(Message("model.tensor-differs")
                                             .with("wanted", describe_tensor(wanted[i]))
                                             .with("stored", describe_tensor(model.stored[i]))));
            }
        }
        if (evidence.empty()) {
            return std::nullopt;
        }
        evidence.push_back(because(Message("model.loads-silently")));
    }
    return wrong_file(model.weights_file,
                      Message("model.other-weights")
                          .with("weights", base_name(model.weights_file.path))
                          .with("graph", base_name(model.graph_file.path)),
                      std::move(evidence), {{Message("model.fix-pair")}});
}

std::optional<Finding> check_content(const InspectedModel& model) {
    const ModelFile& graph = model.graph_file;
    const ModelFile& weights = model.weights_file;
    if (graph.error) {
        return report_unreadable(graph);
    }
    if (model.has_graph() && model.graph.outputs.empty()) {
        return wrong_file(graph, Message("model.not-exported").with("name", base_name(graph.path)),
                          {found(Message("model.no-fetch"))}, export_steps());
    }
    // Weights without a tensor type, such as a vocabulary, are stored in another format.
    const bool plain =
        std::ranges::none_of(model.graph.weights, &std::string::empty, &TensorSpec::type);
    const bool unneeded = model.has_graph() && model.graph.weights.empty();
    if (unneeded || model.separate_weights || (!plain && !weights.path.empty())) {
        return std::nullopt;
    }
    if (weights.error) {
        return report_unreadable(weights);
    }
    if (!graph.path.empty() && !weights.path.empty()) {
        return check_weights(model);
    }
    const ModelFile& present = graph.path.empty() ? weights : graph;
    const std::string name = base_name(present.path);
    Finding finding =
        wrong_file(present,
                   graph.path.empty() ? Message("model.no-graph").with("name", name)
                                      : Message("model.no-weights").with("name", name),
                   {needs(Message("model.two-files"))}, {{Message("model.fix-pair")}});
    finding.severity = Severity::Warning; // The other file may be in another folder.
    return finding;
}

} // namespace

Findings check_model_files(const InspectedModel& model) {
    Findings findings;
    add(findings, check_content(model));
    add(findings, model.has_graph() ? check_ending(model) : std::nullopt);
    return findings;
}

Findings check_model_path(const std::string& path, Os os) {
    constexpr std::size_t longest = 259;
    const bool ascii = std::ranges::all_of(path, is_ascii);
    if (os != Os::Windows || (ascii && path.size() <= longest)) {
        return {};
    }
    return {{.code = ascii ? Code::ModelFilesWrong : Code::NonAsciiPath,
             .severity = Severity::Warning,
             .subject = path,
             .message = ascii ? Message("model.long-path") : Message("model.non-ascii"),
             .evidence = {found(Message::verbatim(path))},
             .fix = {{Message("model.fix-move")}}}};
}

Findings check_model_with_sdk(const InspectedModel& model, const BuildFacts& sdk) {
    const Version release = Version::parse(sdk.version);
    if (!model.has_graph() || model.graph.format != GraphFormat::Pir || !release.known() ||
        release.major() >= 3) {
        return {};
    }
    return {wrong_file(model.graph_file,
                       Message("model.needs-paddle-3")
                           .with("name", base_name(model.graph_file.path))
                           .with("version", sdk.version),
                       {because(Message("model.pir-since-3"))},
                       {{Message("model.fix-newer-sdk")},
                        {.text = Message("model.fix-old-format"), .alternative = true}})};
}

Findings check_models_with_sdk(const std::vector<InspectedFile>& files) {
    Findings findings;
    if (std::ranges::count(files, FileKind::Sdk, &InspectedFile::kind) == 1) {
        const BuildFacts& sdk =
            std::ranges::find(files, FileKind::Sdk, &InspectedFile::kind)->build;
        for (const auto& file : files) {
            append(findings, file.model ? check_model_with_sdk(*file.model, sdk) : Findings());
        }
    }
    return findings;
}

} // namespace cudoctor
