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

class SettingsCheck {
public:
    SettingsCheck(const ProjectSettings& settings, const BuildFacts& paddle)
        : settings_(&settings), values_(&settings.values), graph_(&settings.model.graph),
          paddle_(&paddle) {}

    Findings run() {
        if (settings_->model.has_graph()) {
            check_names();
            for (const auto& tensor : graph_->inputs) {
                check_input(tensor);
            }
        }
        if (values_->device == "gpu") {
            check_device();
        }
        return std::move(findings_);
    }

private:
    void add(Code code, const std::string& subject, Message message, std::vector<Evidence> evidence,
             Fix fix) {
        findings_.push_back({.code = code,
                             .subject = subject,
                             .message = std::move(message),
                             .evidence = std::move(evidence),
                             .fix = std::move(fix)});
    }

    void check_names() {
        Strings names;
        for (const auto& tensor : graph_->inputs) {
            names.push_back(tensor.name);
        }
        Strings unset = names;
        Strings unknown;
        for (const auto& input : values_->inputs) {
            if (std::erase(unset, input.name) == 0) {
                unknown.push_back(input.name);
            }
        }
        const Evidence inputs = found(Message("settings.model-inputs").with("names", names));
        const Fix fix{{Message("settings.fix-sections").with("path", settings_->path)}};
        for (const auto& name : unknown) {
            add(Code::TrtShapeOutOfRange, name,
                Message("settings.unknown-input").with("name", name), {inputs}, fix);
        }
        // A misspelt name also leaves an input unset, which is not a second fault.
        for (const auto& name : unknown.empty() ? unset : Strings()) {
            add(Code::TrtShapeOutOfRange, name, Message("settings.unset-input").with("name", name),
                {inputs}, fix);
        }
    }

    void check_input(const TensorSpec& tensor) {
        const auto* input =
            find_first(values_->inputs, [&](const auto& i) { return i.name == tensor.name; });
        if (input == nullptr || tensor.type.empty()) {
            return;
        }
        const Evidence model = needs(Message::verbatim(describe_tensor(tensor)));
        if (input->type != tensor.type) {
            add(Code::SettingsInvalid, tensor.name,
                Message("settings.other-type").with("name", tensor.name).with("type", input->type),
                {model}, {set_step(*settings_, "type = " + tensor.type)});
        }
        const auto fault = fault_in_shapes(*input, tensor);
        if (const auto reason = fault ? fault : fixed_size_ignored(*input, tensor)) {
            const std::string given = "min " + shape_text(shape_of(input->min)) + ", opt " +
                                      shape_text(shape_of(input->opt)) + ", max " +
                                      shape_text(shape_of(input->max));
            add(Code::TrtShapeOutOfRange, tensor.name,
                Message("settings.bad-shapes").with("name", tensor.name).with("reason", *reason),
                {found(Message::verbatim(given)), model},
                {{Message("settings.fix-shapes").with("path", settings_->path)}});
            findings_.back().severity = fault ? Severity::Error : Severity::Warning;
        }
    }

    void check_device() {
        const bool pir = settings_->model.has_graph() && graph_->format == GraphFormat::Pir;
        if (paddle_->device == Device::Cpu) {
            add(Code::CpuOnlyBuild, "device", Message("settings.cpu-sdk"),
                {found(Message::verbatim("WITH_GPU: OFF"))},
                {{Message("settings.fix-gpu-sdk")}, set_step(*settings_, "device = cpu", true)});
            findings_.back().severity =
                values_->fall_back_to_cpu ? Severity::Warning : Severity::Error;
        } else if (values_->tensorrt && pir && !has_operator(*graph_, "tensorrt_engine")) {
            add(Code::TrtNotApplied, values_->graph, Message("settings.tensorrt-pir"),
                {because(Message("settings.pir-ignores-switch"))},
                {{Message("settings.fix-convert")},
                 {.text = Message("model.fix-old-format"), .alternative = true}});
        } else if (values_->tensorrt && paddle_->device == Device::Cuda &&
                   !paddle_->tensorrt.known()) {
            add(Code::TrtNotApplied, "tensorrt", Message("settings.no-tensorrt-sdk"),
                {found(Message("settings.no-tensorrt-line"))},
                {{Message("settings.fix-tensorrt-sdk")},
                 set_step(*settings_, "enabled = false", true)});
        } else if (values_->precision == "int8") {
            check_int8();
        }
    }

    void check_int8() {
        const bool quantized = has_operator(*graph_, "quantize_");
        if ((quantized && values_->calibration_data.empty()) || !settings_->model.has_graph()) {
            return;
        }
        const FixStep other = set_step(*settings_, "precision = fp16", true);
        if (!values_->tensorrt) {
            add(Code::TrtNotApplied, "int8", Message("settings.int8-needs-tensorrt"),
                {found(Message::verbatim("[tensorrt] enabled = false"))},
                {set_step(*settings_, "enabled = true"), other});
        } else if (settings_->calibration_batches == 0) {
            add(Code::TrtNotApplied, "int8", Message("settings.int8-needs-data"),
                {found(values_->calibration_data.empty()
                           ? Message("settings.no-calibration-folder")
                           : Message("settings.no-batches")
                                 .with("folder", values_->calibration_data))},
                {{Message("settings.fix-calibration")}, other});
        }
    }

    const ProjectSettings* settings_;
    const app::Settings* values_;
    const ModelGraph* graph_;
    const BuildFacts* paddle_;
    Findings findings_;
};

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
            findings.push_back({.code = Code::NonAsciiPath,
                                .severity = Severity::Warning,
                                .subject = path,
                                .message = Message("settings.non-ascii"),
                                .evidence = {found(Message::verbatim(path))},
                                .fix = {{Message("settings.fix-ascii")}}});
        }
    }
    append(findings, SettingsCheck(settings, paddle).run());
    return findings;
}

} // namespace cudoctor
