#include "deploy/project/new.hpp"

#include <algorithm>
#include <utility>

#include "apply/nvidia/archive.hpp"
#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "collect/files/inspect.hpp"
#include "collect/files/model.hpp"
#include "deploy/folder_draft.hpp"
#include "deploy/project/files.hpp"
#include "model/describe.hpp"
#include "rules/files/rules.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

constexpr const char* unpacked_sdk = "sdk";
constexpr std::string_view sdk_header = "paddle/include/paddle_inference_api.h";

InspectedFile only_one(std::vector<InspectedFile> files, Message none) {
    if (files.size() == 1) {
        return std::move(files.front());
    }
    Strings paths;
    for (const auto& file : files) {
        paths.push_back(file.path);
    }
    throw BadRequest(files.empty() ? std::move(none) : Message("new.several").with("paths", paths));
}

InspectedFile find_sdk(const RepairContext& context, const std::string& typed) {
    const std::string path = context.host->absolute(typed);
    if (context.host->kind(path) == EntryKind::Missing) {
        throw BadRequest(Message("target.missing").with("path", path));
    }
    auto files = inspect_items(*context.host, {path}, context.progress).value_or({}).files;
    std::erase_if(files, [&](const InspectedFile& file) {
        return file.kind != FileKind::Sdk && !(file.path == path && file.is_broken());
    });
    InspectedFile sdk = only_one(
        std::move(files),
        Message("new.no-sdk").with("path", path).with("layout", Message("new.sdk-layout")));
    // Before Paddle 2.5, the API lacks types and an argument that the generated program uses.
    if (const Version release = Version::parse(sdk.build.version);
        release.known() && release < Version{2, 5}) {
        throw BadRequest(Message("new.old-sdk").with("version", sdk.build.version));
    }
    if (context.host->is_folder(sdk.path) && sdk.path.find_first_of(";\r\n") != std::string::npos) {
        throw BadRequest(Message("new.odd-path").with("path", sdk.path));
    }
    return sdk;
}

InspectedFile find_model(const Host& host, const std::string& typed) {
    const std::string path = host.absolute(typed);
    std::vector<InspectedFile> models;
    if (host.is_folder(path)) {
        models = inspect_models_among(host, host.entries(path));
    } else if (auto model = inspect_model_at(host, path)) {
        models = {std::move(*model)};
    }
    if (std::ranges::count(models, FileKind::Model, &InspectedFile::kind) > 0) {
        std::erase_if(models,
                      [](const InspectedFile& file) { return file.kind != FileKind::Model; });
    } else if (!models.empty()) { // Every checkpoint in a folder gives the same error.
        models.resize(1);
    }
    return only_one(std::move(models), host.kind(path) == EntryKind::Missing
                                           ? Message("target.missing").with("path", path)
                                           : Message("new.no-model").with("path", path));
}

/// Throws if the generated program could not supply the model's inputs or save its outputs.
void require_usable(const InspectedModel& model) {
    if (model.separate_weights) {
        throw BadRequest(Message("new.separate-weights"));
    }
    const Strings types{"float32", "float64", "int64", "int32", "int8", "uint8", "bool"};
    for (const auto* tensors : {&model.graph.inputs, &model.graph.outputs}) {
        for (const auto& tensor : *tensors) {
            // An output's type may be unknown until the model has run.
            if (!contains(types, tensor.type) &&
                (!tensor.type.empty() || tensors == &model.graph.inputs)) {
                throw BadRequest(Message("new.odd-type")
                                     .with("tensor", describe_tensor(tensor))
                                     .with("types", types));
            }
        }
    }
    // Each tensor gets its own file, and file names on Windows are case-insensitive.
    for (const auto* tensors : {&model.graph.inputs, &model.graph.outputs}) {
        std::map<std::string, std::string> owners;
        for (const auto& tensor : *tensors) {
            const std::string file = app::file_name_of_tensor(tensor.name);
            if (const std::string& owner = owners.emplace(lower(file), tensor.name).first->second;
                owner != tensor.name) {
                throw BadRequest(Message("new.same-file")
                                     .with("name", owner)
                                     .with("other", tensor.name)
                                     .with("file", file));
            }
        }
    }
    for (const auto& input : model.graph.inputs) {
        if (input.name.empty() || printable(input.name) != input.name ||
            has_text(input.name, "\"")) {
            throw BadRequest(Message("new.odd-name").with("name", input.name));
        }
    }
}

Findings check_parts(const NewProject& project) {
    const InspectedModel& model = project.model.model.value();
    Findings findings = check_model_files(model);
    for (auto& finding : findings) { // A project needs a readable graph and readable weights.
        finding.severity = finding.severity == Severity::Warning || !model.has_graph()
                               ? Severity::Error
                               : finding.severity;
    }
    append(findings, check_file_itself(project.sdk));
    append(findings, check_model_with_sdk(model, project.sdk.build));
    sort_by_depth(findings);
    return findings;
}

void unpack_sdk(const RepairContext& context, const Archive& archive, const std::string& top,
                const FolderDraft& draft) {
    const std::string scratch = draft.place("unpacked");
    make_folders(context, scratch);
    const auto sources = archive.unpack(scratch);
    const auto place = [&](const std::string& name) {
        return draft.place(std::string(unpacked_sdk) + "/" + name.substr(top.size()));
    };
    for (const auto& [name, source] : sources) {
        if (name.starts_with(top)) {
            context.editor->rename(source, place(name));
        }
    }
    for (const auto& entry : archive.entries()) {
        if (entry.target.empty() || !entry.name.starts_with(top) ||
            !entry.target.starts_with(top)) {
            continue;
        }
        const std::string link = place(entry.name);
        if (!context.host->is_windows()) {
            context.editor->make_link(
                link, context.paths().relative(place(entry.target), context.paths().parent(link)));
        } else if (context.host->is_file(place(entry.target))) {
            context.editor->copy(place(entry.target), link, Durability::Lazy);
        }
    }
    remove_tree(context, scratch);
}

/// Returns the prefix that the SDK's entry names have in the archive.
std::string top_of(const Archive& archive, const std::string& path) {
    const auto* header = find_first(archive.entries(), [](const ArchiveEntry& entry) {
        return entry.name.ends_with(sdk_header);
    });
    if (header == nullptr) {
        throw BadRequest(Message("new.no-header").with("path", path));
    }
    return header->name.substr(0, header->name.size() - sdk_header.size());
}

} // namespace

NewProject create_project(const RepairContext& context, const ProjectRequest& request) {
    const Host& host = *context.host;
    const std::string folder = host.absolute(request.folder);
    if (!entries_in_the_way(host, folder).empty()) {
        throw BadRequest(Message("new.not-empty").with("path", folder));
    }
    NewProject project{.model = find_model(host, request.model)};
    project.sdk = find_sdk(context, request.sdk);
    project.findings = check_parts(project);
    if (has_error(project.findings)) {
        throw Refusal(project.findings);
    }
    const InspectedModel& model = project.model.model.value();
    require_usable(model);

    std::optional<Archive> archive;
    if (!host.is_folder(project.sdk.path)) {
        archive.emplace(context, project.sdk);
    } else if (!host.is_file(host.paths().join(project.sdk.path, sdk_header))) {
        throw BadRequest(Message("new.no-header").with("path", project.sdk.path));
    }
    const std::string top = archive ? top_of(*archive, project.sdk.path) : "";
    const auto texts = project_files(project.sdk.build, archive ? unpacked_sdk : project.sdk.path,
                                     model, request.language);
    std::map<std::string, std::string> copies{{project_graph(model.graph), model.graph_file.path}};
    if (!model.graph.weights.empty()) {
        copies[project_weights] = model.weights_file.path;
    }
    for (const auto* files : {&texts, &std::as_const(copies)}) {
        for (const auto& [path, content] : *files) {
            project.files.push_back(path);
        }
    }
    if (request.dry_run) {
        return project;
    }

    FolderDraft draft(context, folder, project.model.size);
    for (const auto& [path, text] : texts) {
        draft.write(path, text);
    }
    for (const auto& [path, source] : copies) {
        draft.copy(path, source);
    }
    if (archive) {
        unpack_sdk(context, *archive, top, draft);
    }
    draft.publish();
    return project;
}

} // namespace cudoctor
