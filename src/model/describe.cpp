#include "model/describe.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/lists.hpp"
#include "model/inspection.hpp"

namespace cudoctor {

Message describe_gpu(const Gpu& gpu) {
    Strings capabilities;
    for (const auto& capability : gpu.capabilities) {
        capabilities.push_back(capability.text());
    }
    if (capabilities.empty()) {
        return Message("phrase.gpu-unknown").with("name", gpu.name);
    }
    return Message("phrase.gpu")
        .with("name", gpu.name)
        .with("capability", join(capabilities, " / "));
}

Message describe_driver(const Driver& driver) {
    const Version& level = driver.cuda_level;
    if (!level.known()) {
        return Message("phrase.driver-only").with("version", driver.version);
    }
    if (level < Version{11, 1}) {
        return Message("phrase.driver").with("version", driver.version).with("level", level);
    }
    return Message("phrase.driver-any-minor")
        .with("version", driver.version)
        .with("major", level.major())
        .with("level", level);
}

Message describe_release(const LibraryFile& file, const Paths& paths) {
    const Component* const component = component_of(paths.name(file.path));
    const std::string title = component != nullptr ? component->title : paths.name(file.path);
    if (!file.version.known() && !file.abi.known()) {
        return Message::verbatim(title);
    }
    const std::string version =
        file.version.known() ? file.version.text() : file.abi.first(1).text() + ".x";
    if (file.cuda.known()) {
        return Message("phrase.release-for-cuda")
            .with("title", title)
            .with("version", version)
            .with("cuda", file.cuda);
    }
    return Message::verbatim(title + " " + version);
}

Message describe_file(const LibraryFile& file, const Paths& paths) {
    if (!file.version.known() && !file.cuda.known() && paths.name(file.path).ends_with(".dll")) {
        return Message::verbatim(file.path);
    }
    return Message("phrase.file")
        .with("path", file.path)
        .with("release", describe_release(file, paths));
}

Evidence describe_code(const GpuCode& code) {
    Strings names;
    for (const auto& target : code.targets) {
        names.push_back((target.is_ptx ? "compute_" : "sm_") + target.name());
    }
    return found(Message("gpu.targets").with("path", code.path).with("targets", names));
}

std::string size_text(std::uint64_t bytes) {
    const auto size = static_cast<double>(bytes);
    if (size >= 1e9) {
        return fmt::format("{:.2f} GB", size / 1e9);
    }
    return size >= 1e6 ? fmt::format("{:.1f} MB", size / 1e6)
                       : fmt::format("{:.1f} kB", size / 1e3);
}

std::string describe_tensor(const TensorSpec& tensor) {
    const std::string form =
        tensor.type.empty() ? "?" : tensor.type + " " + shape_text(tensor.shape);
    return tensor.name.empty() ? form : tensor.name + ": " + form;
}

std::string describe_status(std::int64_t status) {
    return status > 255 ? fmt::format("0x{:08X}", status) : std::to_string(status);
}

Message describe_step(const DeepStep& step) {
    return Message("deep.step")
        .with("action", Message::of("deep-step", step.kind))
        .with("subject", step.subject);
}

Message describe_outcome(const DeepStep& step) {
    std::vector<Message> parts{Message::of("deep-outcome", step.outcome)};
    if (step.outcome == DeepOutcome::Skipped) {
        parts.push_back(Message::of("deep-skip", step.skipped_for));
    }
    if (step.code != 0) {
        parts.push_back(Message("deep.status").with("status", describe_status(step.code)));
    }
    if (!step.version.empty()) {
        parts.push_back(Message("deep.version").with("version", step.version));
    }
    if (step.cpu_error) {
        parts.push_back(
            Message("deep.cpu-error").with("error", fmt::format("{:.2g}", *step.cpu_error)));
    }
    if (step.gpu_error) {
        parts.push_back(
            Message("deep.gpu-error").with("error", fmt::format("{:.2g}", *step.gpu_error)));
    }
    return Message::list(std::move(parts));
}

Evidence describe_copy(const LibraryCopy& copy, const Paths& paths) {
    Message place = Message::of("search-rule", copy.rule);
    switch (copy.verdict) {
    case Verdict::Chosen:
        return found(Message("copy.chosen")
                         .with("file", describe_file(copy.file, paths))
                         .with("place", place));
    case Verdict::Shadowed:
        return found(Message("copy.shadowed")
                         .with("file", describe_file(copy.file, paths))
                         .with("place", place));
    case Verdict::WrongArchitecture:
        return found(
            Message("copy.wrong-architecture")
                .with("path", copy.file.path)
                .with("architecture", Message::of("architecture", copy.file.architecture)));
    case Verdict::Damaged:
    case Verdict::Unreadable:
        break;
    }
    return found(Message("copy.damaged").with("path", copy.file.path).with("place", place));
}

Evidence describe_search(const LibraryUse& use) {
    Evidence evidence{.kind = Evidence::Kind::Searched};
    std::vector<Message> summary;
    std::vector<SearchRule> summarised;
    for (const auto& place : use.searched) {
        Message rule = Message::of("search-rule", place.rule);
        evidence.details.push_back(
            Message("phrase.place").with("folder", place.path).with("rule", rule));
        const auto count = std::ranges::count(use.searched, place.rule, &Place::rule);
        if (count == 1 || place.rule == SearchRule::FullPath) {
            summary.push_back(Message::verbatim(place.path));
        } else if (!contains(summarised, place.rule)) {
            summarised.push_back(place.rule);
            summary.push_back(Message("phrase.folders").with("count", count).with("rule", rule));
        }
    }
    evidence.text = Message::list(std::move(summary));
    return evidence;
}

Message describe_ranges(const std::vector<GpuRange>& ranges) {
    std::vector<Message> parts;
    for (const auto& [from, to, ptx] : ranges) {
        const std::string last = to.minor() == 9 ? to.first(1).text() + ".x" : to.text();
        Message span = to.known() ? Message("bundle.range").with("from", from).with("to", last)
                                  : Message("bundle.open-range").with("from", from);
        span = from == to ? Message::verbatim(from.text()) : span;
        parts.push_back(ptx ? Message("bundle.through-ptx").with("range", span) : span);
    }
    return Message("bundle.capabilities")
        .with("ranges", parts.empty() ? Message("summary.none") : Message::list(parts));
}

Evidence contrast(const std::string& key, std::string_view wanted, std::string_view present) {
    return because(Message("inspect.contrast")
                       .with("wanted", describe_field(key, std::string(wanted)))
                       .with("present", describe_field(key, std::string(present))));
}

Evidence contrast_glibc(const Version& wanted, const Version& present) {
    return because(Message("inspect.glibc").with("wanted", wanted).with("present", present));
}

} // namespace cudoctor
