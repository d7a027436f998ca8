// Checks that a generated project's settings suit its model and its SDK.
#include <algorithm>

#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/deployment/rules.hpp"
#include "rules/files/rules.hpp"

namespace cudoctor {
namespace {

bool has_operator(const ModelGraph& graph, std::string_view part) {
    return std::ranges::any_of(graph.operators,
                               [&](const auto& row) { return has_text(row.first, part); });
}

Finding report_syntax(const ProjectSettings& settings) {
    using Kind = app::SettingsError::Kind;
    const app::SettingsError& error = settings.error.value();
    Message reason = Message("settings.absent");
    if (error.kind == Kind::Syntax) {
        reason = Message("settings.syntax");
    } else if (error.kind == Kind::UnknownSection) {
        reason = Message("settings.unknown-section");
    } else if (error.kind == Kind::UnknownKey) {
        reason = Message("settings.unknown-key");
    } else if (error.kind == Kind::Repeated) {
        reason = Message("settings.repeated");
    } else if (error.kind == Kind::BadValue) {
        reason = Message("settings.bad-value").with("allowed", error.allowed);
    }
    const Message place =
        error.line > 0
            ? Message("settings.line").with("number", error.line).with("text", error.text)
            : Message::verbatim(error.text);
    return {.code = Code::SettingsInvalid,
            .subject = settings_name,
            .message = Message("settings.unreadable").with("path", settings.path),
            .evidence = {found(place), because(reason)},
            .fix = {{Message("settings.fix-mend")}}};
}

/// Returns the first fault in an input's min, opt and max shapes.
std::optional<Message> fault_in_shapes(const app::InputSettings& input, const TensorSpec& tensor) {
    for (const auto& [key, sizes] : {std::pair("min", &input.min), std::pair("opt", &input.opt),
                                     std::pair("max", &input.max)}) {
        if (sizes->size() != tensor.shape.size()) {
            return Message("settings.rank")
                .with("key", key)
                .with("given", std::ssize(*sizes))
                .with("rank", std::ssize(tensor.shape));
        }
    }
    for (std::size_t i = 0; i < tensor.shape.size(); ++i) {
        if (input.min[i] > input.opt[i] || input.opt[i] > input.max[i]) {
            return Message("settings.order").with("dimension", static_cast<std::int64_t>(i));
        }
    }
    return std::nullopt;
}

/// This is only a warning: a graph often runs with other sizes, unless a weight depends on them.
std::optional<Message> fixed_size_ignored(const app::InputSettings& input,
                                          const TensorSpec& tensor) {
    for (std::size_t i = 0; i < tensor.shape.size(); ++i) {
        if (tensor.shape[i] >= 0 &&
            (input.min[i] != tensor.shape[i] || input.max[i] != tensor.shape[i])) {
            return Message("settings.fixed")
                .with("dimension", static_cast<std::int64_t>(i))
                .with("size", tensor.shape[i]);
        }
    }
    return std::nullopt;
}

Finding report(Code code, const std::string& subject, Message message,
               std::vector<Evidence> evidence, Fix fix, Severity severity = Severity::Error) {
    return {code, severity, subject, std::move(message), std::move(evidence), std::move(fix)};
}

void check_names(const ProjectSettings& settings, Findings& findings) {
    Strings names;
    for (const auto& tensor : settings.model.graph.inputs) {
        names.push_back(tensor.name);
    }
    Strings unset = names;
    Strings unknown;
    for (const auto& input : settings.values.inputs) {
        if (std::erase(unset, input.name) == 0) {
            unknown.push_back(input.name);
        }
    }
    // A misspelt name also leaves an input unset, which is not a second fault.
    for (const auto& name : unknown.empty() ? unset : unknown) {
        findings.push_back(
            report(Code::TrtShapeOutOfRange, name,
                   unknown.empty() ? Message("settings.unset-input").with("name", name)
                                   : Message("settings.unknown-input").with("name", name),
                   {found(Message("settings.model-inputs").with("names", names))},
                   {{Message("settings.fix-sections").with("path", settings.path)}}));
    }
}

void check_input(const ProjectSettings& settings, const TensorSpec& tensor, Findings& findings) {
    const auto* input =
        find_first(settings.values.inputs, [&](const auto& i) { return i.name == tensor.name; });
    if (input == nullptr || tensor.type.empty()) {
        return;
    }
    const Evidence model = needs(Message::verbatim(describe_tensor(tensor)));
    if (input->type != tensor.type) {
        findings.push_back(report(
            Code::SettingsInvalid, tensor.name,
            Message("settings.other-type").with("name", tensor.name).with("type", input->type),
            {model}, {set_step(settings, "type = " + tensor.type)}));
    }
    const auto fault = fault_in_shapes(*input, tensor);
    if (const auto reason = fault ? fault : fixed_size_ignored(*input, tensor)) {
        const std::string given = "min " + shape_text(shape_of(input->min)) + ", opt " +
                                  shape_text(shape_of(input->opt)) + ", max " +
                                  shape_text(shape_of(input->max));
        findings.push_back(
            report(Code::TrtShapeOutOfRange, tensor.name,
                   Message("settings.bad-shapes").with("name", tensor.name).with("reason", *reason),
                   {found(Message::verbatim(given)), model},
                   {{Message("settings.fix-shapes").with("path", settings.path)}},
                   fault ? Severity::Error : Severity::Warning));
    }
}

std::optional<Finding> check_int8(const ProjectSettings& settings) {
    const app::Settings& values = settings.values;
    const bool quantized = has_operator(settings.model.graph, "quantize_");
    if ((quantized && values.calibration_data.empty()) || !settings.model.has_graph()) {
        return std::nullopt;
    }
    const FixStep other = set_step(settings, "precision = fp16", true);
    if (!values.tensorrt) {
        return report(Code::TrtNotApplied, "int8", Message("settings.int8-needs-tensorrt"),
                      {found(Message::verbatim("[tensorrt] enabled = false"))},
                      {set_step(settings, "enabled = true"), other});
    }
    if (settings.calibration_batches != 0) {
        return std::nullopt;
    }
    return report(
        Code::TrtNotApplied, "int8", Message("settings.int8-needs-data"),
        {found(values.calibration_data.empty()
                   ? Message("settings.no-calibration-folder")
                   : Message("settings.no-batches").with("folder", values.calibration_data))},
        {{Message("settings.fix-calibration")}, other});
}

std::optional<Finding> check_device(const ProjectSettings& settings, const BuildFacts& paddle) {
    const app::Settings& values = settings.values;
    const ModelGraph& graph = settings.model.graph;
    if (paddle.device == Device::Cpu) {
        return report(Code::CpuOnlyBuild, "device", Message("settings.cpu-sdk"),
                      {found(Message::verbatim("WITH_GPU: OFF"))},
                      {{Message("settings.fix-gpu-sdk")}, set_step(settings, "device = cpu", true)},
                      values.fall_back_to_cpu ? Severity::Warning : Severity::Error);
    }
    const bool pir = settings.model.has_graph() && graph.format == GraphFormat::Pir;
    if (values.tensorrt && pir && !has_operator(graph, "tensorrt_engine")) {
        return report(Code::TrtNotApplied, values.graph, Message("settings.tensorrt-pir"),
                      {because(Message("settings.pir-ignores-switch"))},
                      {{Message("settings.fix-convert")},
                       {.text = Message("model.fix-old-format"), .alternative = true}});
    }
    if (values.tensorrt && paddle.device == Device::Cuda && !paddle.tensorrt.known()) {
        return report(
            Code::TrtNotApplied, "tensorrt", Message("settings.no-tensorrt-sdk"),
            {found(Message("settings.no-tensorrt-line"))},
            {{Message("settings.fix-tensorrt-sdk")}, set_step(settings, "enabled = false", true)});
    }
    return values.precision == "int8" ? check_int8(settings) : std::nullopt;
}

} // namespace

FixStep set_step(const ProjectSettings& settings, const std::string& line, bool alternative) {
    return {.text = Message("settings.fix-set").with("path", settings.path).with("line", line),
            .alternative = alternative};
}

Findings check_settings(const ProjectSettings& settings, const BuildFacts& paddle, Os os) {
    if (settings.error) {
        return {report_syntax(settings)};
    }
    Findings findings = check_model_files(settings.model);
    for (auto& finding : findings) { // The program cannot look elsewhere for a missing model file.
        finding.severity =
            finding.severity == Severity::Warning ? Severity::Error : finding.severity;
    }
    append(findings, check_model_with_sdk(settings.model, paddle));
    // The program starts Paddle in the settings' folder, so only the paths as written matter.
    const app::Settings& values = settings.values;
    for (const auto& path : {values.graph, values.weights, values.engine_cache}) {
        if (!std::ranges::all_of(path, is_ascii) && os == Os::Windows) {
            findings.push_back(report(Code::NonAsciiPath, path, Message("settings.non-ascii"),
                                      {found(Message::verbatim(path))},
                                      {{Message("settings.fix-ascii")}}, Severity::Warning));
        }
    }
    if (settings.model.has_graph()) {
        check_names(settings, findings);
        for (const auto& tensor : settings.model.graph.inputs) {
            check_input(settings, tensor, findings);
        }
    }
    add(findings, values.device == "gpu" ? check_device(settings, paddle) : std::nullopt);
    return findings;
}

} // namespace cudoctor
