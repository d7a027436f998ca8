#include "apply/packages/download_size.hpp"

#include <chrono>
#include <exception>

#include "apply/nvidia/components.hpp"
#include "apply/packages/installer.hpp"
#include "apply/packages/staging.hpp"
#include "apply/variables/variables.hpp"
#include "base/data.hpp"
#include "base/lists.hpp"
#include "collect/imports/simulated_interpreter.hpp"
#include "model/describe.hpp"

namespace cudoctor {
namespace {

struct DownloadSize {
    std::uint64_t bytes = 0;
    bool complete = true; ///< False if a part is unknown.
};

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds time_limit{20};
constexpr std::chrono::seconds stall_limit{4};
constexpr DownloadSize unknown{.complete = false};

/// The script is passed as an argument, so that no file has to be written.
Strings script_command(const RepairContext& context, const Python& python, const Fix& steps) {
    Strings words{python.executable,
                  "-S",
                  "-B",
                  "-c",
                  std::string(embedded_file("scripts/repair/download_size.py")),
                  python.prefix};
    append(words, python.import_path);
    words.emplace_back("--");
    if (const std::string uv = find_uv(*context.host, python); !uv.empty()) {
        words.push_back(uv);
    }
    words.emplace_back("--");
    for (const RemovePackages* removal : actions_of<RemovePackages>(steps)) {
        append(words, removal->packages);
    }
    for (const InstallPackages* planned : actions_of<InstallPackages>(steps)) {
        words.emplace_back("--");
        append(words, with_mirror(context, *planned).arguments());
    }
    return words;
}

DownloadSize measure_packages(const RepairContext& context, const Python& python, const Fix& steps,
                              Clock::time_point deadline) {
    const Host& host = *context.host;
    VariableChanges changes{.set = installer_variables(context, python)};
    if (const Strings folders = folders_to_activate(host, python); !folders.empty()) {
        changes.lists.push_back({"PATH", folders}); // conda's Python 3.7 needs these for ssl.
    }
    const CommandResult result =
        host.run({script_command(context, python, steps),
                  std::chrono::duration_cast<std::chrono::milliseconds>(deadline - Clock::now()),
                  changed_environment(host, changes)});
    DownloadSize size = unknown;
    for (const auto& line : split_lines(result.output)) {
        const auto [word, value] = split_pair(std::string(trim(line)), ' ');
        if (const auto bytes = parse_integer(value); word == "size" && bytes && *bytes >= 0) {
            size.bytes = static_cast<std::uint64_t>(*bytes);
        }
        size.complete = size.complete || word == "complete";
    }
    return size;
}

DownloadSize measure_components(RepairContext context, const Snapshot& snapshot, const Fix& steps,
                                Clock::time_point deadline) {
    context.download.stall_limit = stall_limit;
    context.download.deadline = deadline;
    DownloadSize size;
    try {
        for (const InstallComponent* wanted : actions_of<InstallComponent>(steps)) {
            size.bytes += plan_download(context, snapshot, {wanted->component, wanted->version},
                                        {wanted->folder, wanted->cuda})
                              .archive.file.size;
        }
    } catch (const std::exception&) {
        size.complete = false; // The other components would wait for the same server.
    }
    return size;
}

DownloadSize measure_download(const RepairContext& context, const Snapshot& snapshot,
                              const Fix& steps) {
    const Clock::time_point deadline = Clock::now() + time_limit;
    DownloadSize size = measure_components(context, snapshot, steps, deadline);
    for (const DownloadArchive* archive : actions_of<DownloadArchive>(steps)) {
        size.bytes += archive->file.size;
    }
    if (!actions_of<InstallPackages>(steps).empty()) {
        const DownloadSize packages =
            snapshot.python ? measure_packages(context, *snapshot.python, steps, deadline)
                            : unknown;
        size.bytes += packages.bytes;
        size.complete = size.complete && packages.complete;
    }
    return size;
}

} // namespace

void add_download_size(const RepairContext& context, const Snapshot& snapshot, Fix& steps) {
    const Fix all = context.download.measures ? steps : Fix();
    for (const bool optional : {false, true}) {
        Fix part = all;
        std::erase_if(part, [&](const FixStep& step) { return step.optional != optional; });
        const auto [bytes, complete] = measure_download(context, snapshot, part);
        if (bytes == 0 && complete) {
            continue;
        }
        Message size = complete ? Message::verbatim(size_text(bytes))
                                : Message("repair.size-at-least").with("size", size_text(bytes));
        size = bytes == 0 ? Message("repair.size-unknown") : size;
        steps.push_back({optional ? Message("repair.optional-download").with("size", size)
                                  : Message("repair.download-size").with("size", size),
                         Hint(), false, optional});
        if (optional) {
            steps.push_back({Message("repair.skip-optional"), Hint(), false, true});
        }
    }
}

} // namespace cudoctor
