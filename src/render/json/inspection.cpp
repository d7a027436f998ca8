#include "render/inspection.hpp"
#include "render/json/document.hpp"

namespace cudoctor {
namespace {

using cudoctor::or_null;
Json or_null(std::optional<bool> flag) { return flag ? Json(*flag) : Json(); }

template <typename Enum>
Json name_or_null(Enum value) {
    return value == Enum::Unknown ? Json() : Json(name_of(value));
}

void add_build(Json& json, const BuildFacts& build) {
    json["product"] = or_null(build.product);
    json["package"] = or_null(build.package);
    json["version"] = or_null(build.version);
    json["os"] = build.os ? Json(name_of(*build.os)) : Json();
    json["architecture"] = name_or_null(build.architecture);
    json["device"] = name_or_null(build.device);
    json["cuda"] = or_null(build.cuda.text());
    json["cudnn"] = or_null(build.cudnn.text());
    json["tensorrt"] = or_null(build.tensorrt.text());
    json["glibc"] = or_null(build.glibc.text());
    json["avx"] = or_null(build.avx);
    json["math"] = or_null(build.math);
    json["compiler"] = or_null(build.compiler);
    json["crt"] = or_null(build.crt);
    json["anchor"] = or_null(build.anchor);
    json["anchor_release"] = or_null(build.anchor_release);
    json["cxx11_abi"] = or_null(build.new_cxx_abi);
    json["tags"] = Json::array();
    for (const auto& tag : build.tags) {
        json["tags"].push_back(tag.text());
    }
}

Json library_json(const InspectedLibrary& library) {
    Json json{{"path", library.file.path},
              {"os", name_of(library.os)},
              {"architecture", name_or_null(library.file.architecture)},
              {"version", or_null(library.file.version.text())},
              {"cuda", or_null(library.file.cuda.text())},
              {"imports", library.file.imports}};
    add_targets(json, library.targets);
    return json;
}

Json tensors_json(const std::vector<TensorSpec>& tensors) {
    Json list = Json::array();
    for (const auto& [name, type, shape] : tensors) {
        list.push_back({{"name", name}, {"dtype", or_null(type)}, {"shape", shape}});
    }
    return list;
}

void add_model(Json& json, const InspectedModel& model) {
    json["format"] = model.has_graph() ? Json(name_of(model.graph.format)) : Json();
    json["exported_by"] = or_null(model.graph.exported_by.text());
    json["inputs"] = tensors_json(model.graph.inputs);
    json["outputs"] = tensors_json(model.graph.outputs);
    json["operators"] = model.graph.operators;
    json["weights"] = tensors_json(model.graph.weights);
    json["weights_path"] = or_null(model.weights_file.path);
}

Json file_json(const InspectedFile& file, std::optional<bool> fits) {
    Json json{{"path", file.path},
              {"kind", name_of(file.kind)},
              {"name_only", file.name_only},
              {"size", file.size},
              {"integrity", name_of(file.integrity)},
              {"entries", file.entries},
              {"hashes", file.hashes},
              {"fits", or_null(fits)}};
    add_build(json, file.build);
    json["requires_python"] = or_null(file.requires_python);
    add_targets(json, file.is_binary() && !file.libraries.empty() ? file.libraries.front().targets
                                                                  : file.code.targets);
    json["needs"] = file.needs;
    if (file.model) {
        add_model(json, *file.model);
    }
    for (const char* list : {"faults", "name_fields", "disagreements", "libraries"}) {
        json[list] = Json::array();
    }
    for (const auto& [kind, detail] : file.faults) {
        json["faults"].push_back({{"kind", name_of(kind)}, {"detail", or_null(detail)}});
    }
    for (const auto& [text, key, value] : file.named.fields) {
        json["name_fields"].push_back({{"text", text}, {"key", key}, {"value", value}});
    }
    for (const auto& [key, named, content] : file.disagreements) {
        json["disagreements"].push_back({{"key", key}, {"name", named}, {"content", content}});
    }
    for (const auto& library : file.libraries) {
        json["libraries"].push_back(library_json(library));
    }
    return json;
}

} // namespace

std::string render_inspection_json(const Inspection& inspection, const System& system,
                                   const Assessment& assessment, Language language) {
    Json json = document(system, assessment.findings, language);
    json["files"] = Json::array();
    for (std::size_t i = 0; i < inspection.files.size(); ++i) {
        json["files"].push_back(file_json(inspection.files[i], assessment.fits.at(i)));
    }
    json["skipped"] = inspection.skipped;
    json["pip_caches"] = inspection.pip_caches;
    return dump(json);
}

} // namespace cudoctor
