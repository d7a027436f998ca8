#include <algorithm>

#include <fmt/format.h>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "model/describe.hpp"
#include "render/inspection.hpp"

namespace cudoctor {
namespace {

using Messages = std::vector<Message>;

std::string padded(std::string text, std::size_t width) {
    const std::size_t used = display_width(text);
    return text.append(width > used ? width - used : 1, ' ');
}

Message describe_kind(FileKind kind) {
    switch (kind) {
    case FileKind::Wheel:
        return Message("inspect.kind-wheel");
    case FileKind::Archive:
        return Message("inspect.kind-archive");
    case FileKind::Sdk:
        return Message("inspect.kind-sdk");
    case FileKind::Library:
        return Message("inspect.kind-library");
    case FileKind::Program:
        return Message("inspect.kind-program");
    case FileKind::Model:
        return Message("model.kind-model");
    case FileKind::Weights:
        return Message("model.kind-weights");
    case FileKind::Checkpoint:
        return Message("model.kind-checkpoint");
    case FileKind::Unknown:
        break;
    }
    return Message("inspect.kind-unknown");
}

Messages describe_identity(const InspectedFile& file) {
    Messages parts;
    if (const std::string title = release_title(file.build); !title.empty()) {
        parts.push_back(Message::verbatim(title));
    }
    if (file.kind != FileKind::Unknown || !file.name_only) {
        parts.push_back(file.named.is_installer() ? Message("inspect.kind-installer")
                                                  : describe_kind(file.kind));
    }
    if (file.size > 0) {
        parts.push_back(Message::verbatim(size_text(file.size)));
    }
    return parts;
}

Messages describe_build(const BuildFacts& build) {
    Messages parts;
    const auto add = [&](const std::string& key, std::string_view value) {
        if (!value.empty() && value != "unknown") {
            parts.push_back(describe_field(key, std::string(value)));
        }
    };
    add("os", build.os ? name_of(*build.os) : "");
    add("architecture", name_of(build.architecture));
    add("glibc", build.glibc.text());
    add("tags", build.tags.empty() ? "" : compress_wheel_tags(build.tags));
    add("device", build.cuda.known() || build.device == Device::Other ? "" : name_of(build.device));
    add("cuda", build.cuda.text());
    add("cudnn", build.cudnn.text());
    add("tensorrt", build.tensorrt.text());
    add("anchor", anchor_title(build));
    if (build.new_cxx_abi) {
        add("cxx11-abi", *build.new_cxx_abi ? "yes" : "no");
    }
    add("math", build.math);
    if (build.avx) {
        add("avx", *build.avx ? "yes" : "no");
    }
    add("compiler", build.compiler);
    add("crt", build.crt.empty() ? "" : "/" + build.crt);
    return parts;
}

Message describe_integrity(const InspectedFile& file) {
    switch (file.integrity) {
    case Integrity::Intact:
        return file.hashes > 0 ? Message("inspect.intact-wheel")
                                     .with("entries", file.entries)
                                     .with("hashes", file.hashes)
                               : Message("inspect.intact").with("entries", file.entries);
    case Integrity::Altered:
        return Message("inspect.altered");
    case Integrity::Damaged:
        return Message("inspect.damaged");
    case Integrity::CutShort:
        return Message("inspect.cut-short");
    case Integrity::ErrorPage:
        return Message("inspect.error-page");
    case Integrity::Unchecked:
        break;
    }
    if (file.name_only) {
        return Message("inspect.name-only");
    }
    if (file.has_unknown_payload) {
        return Message("inspect.unknown-payload");
    }
    return file.faults.empty() ? Message("inspect.no-checksum") : Message("inspect.unchecked");
}

Messages describe_targets(const std::vector<GpuTarget>& targets) {
    Messages names;
    for (const auto& target : targets) {
        names.push_back(Message::verbatim((target.is_ptx ? "compute_" : "sm_") + target.name()));
    }
    return names;
}

Messages describe_needs(const InspectedFile& file) {
    Messages names;
    for (const auto& name : file.needs) {
        names.push_back(Message::verbatim(name));
    }
    return names;
}

Messages describe_machine(const TargetMachine& machine) {
    const Snapshot& snapshot = machine.snapshot;
    Messages parts{describe_field("os", std::string(name_of(snapshot.system.os)))};
    if (snapshot.python && snapshot.python->version.known()) {
        parts.push_back(describe_field("python", snapshot.python->version.text()));
    } else {
        parts.push_back(Message("inspect.python-unknown"));
    }
    for (const auto& gpu : snapshot.gpus) {
        parts.push_back(describe_gpu(gpu));
    }
    if (snapshot.gpus.empty()) {
        parts.push_back(machine.lacks_gpu ? Message("summary.no-gpu")
                                          : Message("inspect.gpu-unknown"));
    }
    if (snapshot.driver.version.known()) {
        parts.push_back(Message("inspect.driver").with("version", snapshot.driver.version));
    }
    return parts;
}

Messages describe_name(const std::vector<NameField>& fields, Language language) {
    std::size_t width = 0;
    for (const auto& field : fields) {
        width = std::max(width, display_width(field.text) + 2);
    }
    Messages lines;
    for (std::size_t i = 0; i < fields.size();) {
        const std::string& text = fields[i].text;
        Messages meanings;
        for (; i < fields.size() && fields[i].text == text; ++i) {
            meanings.push_back(describe_field(fields[i].key, fields[i].value));
        }
        lines.push_back(Message::verbatim(padded(text, width) +
                                          printable(Message::list(meanings).in(language))));
    }
    return lines;
}

Messages describe_libraries(const std::vector<InspectedLibrary>& libraries) {
    Messages lines;
    for (const auto& library : libraries) {
        Messages parts{Message::verbatim(library.file.path)};
        if (library.file.version.known()) {
            parts.push_back(describe_field("version", library.file.version.text()));
        }
        append(parts, describe_targets(library.targets));
        lines.push_back(Message::list(std::move(parts)));
    }
    return lines;
}

std::vector<SummaryRow> rows_of(const InspectedFile& file, std::optional<bool> fits,
                                const Snapshot& snapshot, const TextStyle& style) {
    std::vector<SummaryRow> rows;
    const auto add_list = [&](Message label, Messages parts) {
        if (!parts.empty()) {
            rows.push_back({std::move(label), {Message::list(std::move(parts))}});
        }
    };
    add_list(Message("inspect.row-is"), describe_identity(file));
    if (file.name_only || style.verbose) {
        rows.push_back(
            {Message("inspect.row-name"), describe_name(file.named.fields, style.language)});
    }
    add_list(Message("inspect.row-built-for"), describe_build(file.build));
    const bool lone = file.is_binary() && !file.libraries.empty();
    add_list(Message("inspect.row-code"),
             describe_targets(lone ? file.libraries.front().targets : file.code.targets));
    if (style.verbose && !lone) {
        rows.push_back({Message("inspect.row-holds"), describe_libraries(file.libraries)});
    }
    add_list(Message("sdk.row-needs"), describe_needs(file));
    for (const auto& toolkit : snapshot.toolkits) {
        if (file.kind == FileKind::Archive && file.build.os == snapshot.system.os &&
            file.build.cuda.known() && toolkit.version.major() == file.build.cuda.major()) {
            rows.push_back({Message("inspect.row-goes-with"),
                            {Message("inspect.toolkit")
                                 .with("version", toolkit.version)
                                 .with("path", toolkit.folder)}});
        }
    }
    if (file.model) {
        append(rows, describe_model(*file.model));
    } else {
        rows.push_back({Message("inspect.row-state"), {describe_integrity(file)}});
    }
    if (fits) {
        rows.push_back({Message("inspect.row-fits"),
                        {*fits ? Message("inspect.fits") : Message("inspect.does-not-fit")}});
    }
    return rows;
}

std::string render_rows(const std::vector<SummaryRow>& rows, const TextStyle& style) {
    constexpr std::size_t label_width = 11;
    std::string text;
    for (const auto& row : rows) {
        for (const auto& line : row.lines) {
            const std::string label = &line == row.lines.data() ? row.label.in(style.language) : "";
            text += render_line(line, style, "  " + padded(printable(label), label_width));
        }
    }
    return text;
}

Message describe_skipped(Strings paths, bool verbose) {
    constexpr std::ptrdiff_t shown_limit = 20;
    const std::ptrdiff_t count = std::ssize(paths);
    if (verbose || count <= shown_limit) {
        return Message("inspect.skipped").with("paths", paths);
    }
    paths.resize(shown_limit);
    return Message("inspect.skipped-many").with("paths", paths).with("count", count - shown_limit);
}

Message verdict_without_faults(const Inspection& inspection) {
    const std::ptrdiff_t unexamined =
        std::ssize(inspection.skipped) +
        std::ranges::count_if(inspection.files, &InspectedFile::is_unexamined);
    if (inspection.files.empty()) {
        return Message("inspect.nothing-inspected");
    }
    return unexamined == 0 ? Message("summary.healthy")
                           : Message("inspect.partly-inspected").with("count", unexamined);
}

} // namespace

std::string render_inspection_text(const Inspection& inspection, const TargetMachine& machine,
                                   const Assessment& assessment, const TextStyle& style) {
    std::string text;
    for (std::size_t i = 0; i < inspection.files.size(); ++i) {
        if (inspection.pip_caches.empty() || style.verbose) {
            const InspectedFile& file = inspection.files[i];
            const auto rows = rows_of(file, assessment.fits.at(i), machine.snapshot, style);
            text += printable(file.path) + '\n' + render_rows(rows, style) + '\n';
        }
    }
    if (!inspection.skipped.empty()) {
        text += render_line(describe_skipped(inspection.skipped, style.verbose), style);
    }
    text += render_line(
        inspection.pip_caches.empty()
            ? Message("inspect.machine").with("facts", Message::list(describe_machine(machine)))
            : Message("inspect.cache-summary")
                  .with("folders", inspection.pip_caches)
                  .with("count", std::ssize(inspection.files)),
        style);
    return text + render_findings(machine.snapshot.system, assessment.findings, style) + "\n" +
           render_line(verdict_of(assessment.findings, verdict_without_faults(inspection)), style);
}

std::string render_progress(const std::string& name, std::uint64_t done, std::uint64_t total) {
    constexpr std::size_t bar_width = 20;
    constexpr std::size_t name_width = 40;
    std::string shown = printable(name);
    while (display_width(shown) > name_width) {
        while (is_continuation(shown.back())) {
            shown.pop_back();
        }
        shown.pop_back();
    }
    const std::uint64_t percent = total == 0 ? 100 : done * 100 / total;
    return fmt::format("{}[{:<{}}] {:>3}% {:>9}", padded(shown, name_width + 1),
                       std::string(percent * bar_width / 100, '#'), bar_width, percent,
                       size_text(total));
}

} // namespace cudoctor
