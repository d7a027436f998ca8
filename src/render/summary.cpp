#include "render/summary.hpp"

#include "base/lists.hpp"
#include "model/applications.hpp"
#include "model/describe.hpp"

namespace cudoctor {
namespace {

SummaryRow gpu_row(const Snapshot& snapshot) {
    SummaryRow row{Message("summary.gpu"), {}, Layer::Gpu};
    for (const auto& gpu : snapshot.gpus) {
        row.lines.push_back(gpu.visible
                                ? describe_gpu(gpu)
                                : Message("summary.hidden-gpu").with("gpu", describe_gpu(gpu)));
    }
    if (row.lines.empty()) {
        row.lines.push_back(snapshot.driver.cuda.is_stuck() ? Message("summary.unknown")
                                                            : Message("summary.no-gpu"));
    }
    return row;
}

Message driver_line(const Driver& driver) {
    if (driver.version.known() || driver.cuda_level.known()) {
        return describe_driver(driver);
    }
    return driver.cuda.outcome == ProbeOutcome::Absent ? Message("summary.none")
                                                       : Message("summary.unknown");
}

Message located(Message what, const std::string& folder) {
    return Message("summary.located").with("what", std::move(what)).with("folder", folder);
}

Message with_kind(const Version& version, Message kind) {
    return Message("summary.with-kind").with("version", version).with("kind", std::move(kind));
}

SummaryRow toolkit_row(const Snapshot& snapshot) {
    SummaryRow row{Message::verbatim("CUDA"), {}, Layer::Cuda};
    for (const auto& toolkit : snapshot.toolkits) {
        Message kind = toolkit.origin == Origin::Wheel ? Message("summary.wheels")
                                                       : Message("summary.toolkit");
        row.lines.push_back(
            located(with_kind(toolkit.version,
                              toolkit.origin == Origin::Conda ? Message::verbatim("conda") : kind),
                    toolkit.folder));
    }
    return row;
}

SummaryRow cudnn_row(const Snapshot& snapshot) {
    SummaryRow row{Message::verbatim("cuDNN"), {}, Layer::Cudnn};
    for (const auto& install : snapshot.cudnn_installs()) {
        const LibraryFile& file = install.file;
        Message version = Message::verbatim(file.version.known() ? file.version.text()
                                                                 : file.abi.first(1).text() + ".x");
        if (file.cuda.known()) {
            version = Message("summary.for-cuda").with("version", version).with("cuda", file.cuda);
        }
        row.lines.push_back(located(version, snapshot.paths().parent(file.path)));
    }
    return row;
}

Message build_line(const Consumer& consumer) {
    if (consumer.is_native()) {
        return consumer.cuda.known() ? Message("summary.uses-cuda")
                                           .with("folder", consumer.folder)
                                           .with("cuda", consumer.cuda)
                                     : Message::verbatim(consumer.folder);
    }
    switch (consumer.device) {
    case Device::Cuda:
        if (!consumer.cuda.known()) {
            return Message::verbatim(consumer.version);
        }
        if (consumer.cudnn.known()) {
            return Message("summary.built-for-both")
                .with("version", consumer.version)
                .with("cuda", consumer.cuda)
                .with("cudnn", consumer.cudnn.first(2));
        }
        return Message("summary.built-for-cuda")
            .with("version", consumer.version)
            .with("cuda", consumer.cuda);
    case Device::Cpu:
        return Message("summary.built-for-cpu").with("version", consumer.version);
    case Device::Other:
        return Message("summary.built-for-other").with("version", consumer.version);
    default:
        return Message("summary.built-for-unknown").with("version", consumer.version);
    }
}

SummaryRow framework_row(const Snapshot& snapshot, const Consumer& consumer, bool verbose) {
    SummaryRow row{Message::verbatim(consumer.title), {build_line(consumer)}};
    for (const auto& use : consumer.libraries) {
        const bool shown =
            verbose ? component_of(use.name) != nullptr : &use == consumer.main_cudnn();
        if (shown && use.chosen() != nullptr) {
            row.lines.push_back(
                Message("summary.loads")
                    .with("file", describe_file(use.chosen()->file, snapshot.paths())));
        }
    }
    return row;
}

Message describe_choice(const PythonChoice& choice) {
    switch (choice.reason) {
    case ChoiceReason::Activated:
        return Message("choice.activated").with("variable", choice.source);
    case ChoiceReason::CurrentFolder:
        return Message("choice.current-folder");
    case ChoiceReason::Registered:
        return Message("choice.registered");
    case ChoiceReason::Project:
        return Message("choice.project").with("folder", choice.source);
    case ChoiceReason::Script:
        return Message("choice.script").with("path", choice.source);
    case ChoiceReason::CondaName:
        return Message("choice.conda-name");
    case ChoiceReason::Kernel:
        return Message("choice.kernel").with("path", choice.source);
    default:
        return Message("choice.on-path");
    }
}

/// Names the applications and add-ons that were judged, and counts the other packages.
SummaryRow packages_row(const Snapshot& snapshot, const Python& python, bool verbose) {
    constexpr std::size_t shown_limit = 12;
    Strings shown;
    for (const Package* package : applications_of(snapshot)) {
        if (verbose || shown.size() < shown_limit) {
            shown.push_back(package->title());
        }
    }
    const std::int64_t others =
        std::ranges::count_if(python.packages,
                              [](const Package& package) {
                                  return !package.modules.empty() &&
                                         framework_of_package(package.name) == nullptr;
                              }) -
        std::ssize(shown);
    SummaryRow row{Message("summary.packages")};
    if (!shown.empty()) {
        row.lines = {
            others == 0
                ? Message("summary.judged").with("packages", shown)
                : Message("summary.judged-and-more").with("packages", shown).with("count", others)};
    }
    return row;
}

} // namespace

std::vector<SummaryRow> summarise(const Snapshot& snapshot, bool verbose) {
    std::vector<SummaryRow> rows{
        gpu_row(snapshot),
        {Message("summary.driver"), {driver_line(snapshot.driver)}, Layer::Driver},
        toolkit_row(snapshot),
        cudnn_row(snapshot),
        {Message::verbatim("Python"), {Message("summary.none")}}};
    if (snapshot.is_what_if) {
        rows.front().lines.push_back(Message("what-if.assumed"));
    }
    if (snapshot.python) {
        const Python& python = *snapshot.python;
        rows.back().lines = {located(
            with_kind(python.version, Message::of("python-kind", python.kind)), python.prefix)};
        if (const PythonChoice& choice = snapshot.python_choice;
            choice.reason != ChoiceReason::Named) {
            append(rows.back().lines, {describe_choice(choice)});
        }
        if (python.kind == PythonKind::Frozen) {
            append(rows.back().lines, {Message("frozen.libraries-only")});
        }
        if (snapshot.consumers.empty() && python.remains.empty()) {
            append(rows.back().lines, {Message("summary.no-framework")});
        }
        for (const auto& script : snapshot.activation.counted) {
            append(rows.back().lines, {Message("activation.counted").with("path", script)});
        }
        for (const auto& script : snapshot.activation.not_counted) {
            append(rows.back().lines, {Message("activation.not-counted").with("path", script)});
        }
    }
    if (!snapshot.python && !snapshot.consumers.empty()) {
        rows.pop_back();
    }
    for (const auto& consumer : snapshot.consumers) {
        rows.push_back(framework_row(snapshot, consumer, verbose));
    }
    if (snapshot.python) {
        rows.push_back(packages_row(snapshot, *snapshot.python, verbose));
    }
    rows.push_back({Message("summary.deep")});
    for (const auto& step : snapshot.deep) {
        rows.back().lines.push_back(Message("summary.labelled")
                                        .with("label", describe_step(step))
                                        .with("text", describe_outcome(step)));
    }
    std::erase_if(rows, [](const SummaryRow& row) { return row.lines.empty(); });
    return rows;
}

std::vector<SummaryRow> summarise_log(const LogReading& reading) {
    const Snapshot& facts = reading.facts;
    std::vector<SummaryRow> rows;
    const auto add = [&](Message label, bool known, Message line) {
        if (known) {
            rows.push_back({std::move(label), {std::move(line)}});
        }
    };
    if (!facts.gpus.empty()) {
        rows.push_back(gpu_row(facts));
    }
    add(Message("summary.driver"), facts.driver.cuda_level.known() || facts.driver.version.known(),
        describe_driver(facts.driver));
    for (const auto& toolkit : facts.toolkits) {
        add(Message::verbatim("CUDA"), true,
            with_kind(toolkit.version,
                      Message::verbatim(toolkit.origin == Origin::Conda ? "conda" : "nvcc")));
    }
    add(Message::verbatim("cuDNN"), reading.cudnn.known(), Message::verbatim(reading.cudnn.text()));
    const Version python = facts.python ? facts.python->version : Version();
    add(Message::verbatim("Python"), python.known(), Message::verbatim(python.text()));
    for (const auto& consumer : facts.consumers) {
        add(Message::verbatim(consumer.title), !consumer.version.empty(), build_line(consumer));
        add(Message::verbatim(consumer.title), consumer.version.empty() && consumer.cuda.known(),
            Message("log.built-for").with("cuda", consumer.cuda));
    }
    rows.push_back({Message("log.status")});
    for (const auto& status : reading.statuses) {
        rows.back().lines.push_back(
            Message::verbatim(status.name + " (" + std::to_string(status.number) + ")"));
    }
    if (const auto& ending = reading.ending) {
        add(Message("log.command"), true,
            ending->by_signal
                ? Message("log.signal").with("signal", ending->status)
                : Message("log.exit").with("status", describe_status(ending->status)));
    }
    std::erase_if(rows, [](const SummaryRow& row) { return row.lines.empty(); });
    return rows;
}

} // namespace cudoctor
