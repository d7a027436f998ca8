#include "collect/machine/nvidia_smi.hpp"

#include <array>

#include "base/lists.hpp"
#include "os/text_encoding.hpp"

namespace cudoctor {
namespace {

/// Returns the name in a row like "|   0  NVS 5400M     WDDM  | 00000000:01:00.0 N/A |", or "".
std::string gpu_name_in_row(const std::string& line) {
    constexpr std::array<std::string_view, 6> modes{"On", "Off", "WDDM", "TCC", "MCDM", "N/A"};
    const Strings cells = split(line, '|');
    // The rows of processes also start with a number, but they have no bus id.
    if (cells.size() < 4 || !has_text(cells[2], ":")) {
        return {};
    }
    Strings words = split_words(cells[1]);
    if (words.size() < 2 || !parse_integer(words.front())) {
        return {};
    }
    if (contains(modes, words.back())) {
        words.pop_back();
    }
    words.erase(words.begin());
    return join(words, " ");
}

/// Reads rows of "name, driver version[, compute capability]". The table truncates long names.
void take_queried_gpus(std::string_view text, DriverAnswer& answer) {
    std::vector<ListedGpu> gpus;
    for (const auto& line : split_lines(text)) {
        const Strings fields = split(line, ',');
        if (fields.size() < 2 || Version::parse(fields[1]).size() < 2) {
            continue;
        }
        answer.version = Version::parse(fields[1]);
        Gpu gpu{.name = std::string(trim(fields[0])), .source = GpuSource::NvidiaSmi};
        if (fields.size() > 2 && Version::parse(fields[2]).known()) {
            gpu.capabilities.push_back(Version::parse(fields[2]));
        }
        gpus.push_back({std::move(gpu)});
    }
    if (!gpus.empty()) {
        answer.gpus = std::move(gpus);
    }
}

} // namespace

DriverAnswer parse_nvidia_smi_table(std::string_view text) {
    DriverAnswer answer;
    // From driver 610 the heading says "KMD Version". In WSL the tool has a version of its own.
    for (const std::string_view label : {"NVIDIA-SMI ", "Driver Version:", "KMD Version:"}) {
        if (const Version version = Version::parse(after(text, label)); version.known()) {
            answer.version = version;
        }
    }
    // Drivers before 410 print no CUDA version.
    answer.cuda_level = Version::parse(after(before(after(text, "CUDA"), "\n"), "Version:"));
    for (const auto& line : split_lines(text)) {
        if (std::string name = gpu_name_in_row(line); !name.empty()) {
            answer.gpus.push_back({{.name = std::move(name), .source = GpuSource::NvidiaSmi}});
        }
    }
    return answer;
}

std::string find_driver_file(const Host& host, std::string_view file_name) {
    const Paths paths = host.paths();
    Strings folders;
    if (host.is_windows()) {
        // Older drivers keep their tools outside System32.
        folders = {host.system32(),
                   paths.join(host.variable_text("ProgramFiles"), "NVIDIA Corporation/NVSMI")};
    }
    append(folders, host.search_path());
    if (!host.is_windows()) {
        append(folders, {"/usr/bin", "/usr/lib/wsl/lib"});
    }
    for (const auto& folder : folders) {
        // Relative folders are skipped, since the current folder holds the user's own programs.
        if (paths.is_absolute(folder) && host.is_file(paths.join(folder, file_name))) {
            return paths.join(folder, file_name);
        }
    }
    return {};
}

bool record_bad_ending(const CommandResult& result, Probe& probe) {
    if (result.ending == CommandResult::Ending::TimedOut) {
        probe.outcome = ProbeOutcome::TimedOut;
    } else if (result.ending == CommandResult::Ending::Crashed) {
        probe.outcome = ProbeOutcome::Crashed;
        probe.code = result.status;
    }
    return probe.is_stuck();
}

DriverAnswer ask_nvidia_smi(const Host& host, std::chrono::seconds time_limit) {
    const std::string program =
        find_driver_file(host, host.is_windows() ? "nvidia-smi.exe" : "nvidia-smi");
    if (program.empty()) {
        return {.probe = {.outcome = ProbeOutcome::Absent}};
    }
    const CommandResult table = host.run({{program}, time_limit, host.facts().environment});
    DriverAnswer answer = parse_nvidia_smi_table(table.output);
    answer.probe = {.outcome = ProbeOutcome::Answered, .path = program, .step = "nvidia-smi"};
    if (record_bad_ending(table, answer.probe)) {
        return answer;
    }
    // Drivers before 510 reject the whole query if it asks for the compute capability.
    for (const std::string fields : {"name,driver_version,compute_cap", "name,driver_version"}) {
        const CommandResult query =
            host.run({{program, "--query-gpu=" + fields, "--format=csv,noheader"},
                      time_limit,
                      host.facts().environment});
        if (record_bad_ending(query, answer.probe)) {
            return answer;
        }
        if (query.ending == CommandResult::Ending::Exited && query.status == 0) {
            take_queried_gpus(query.output, answer);
            break;
        }
    }
    if (!answer.version.known()) {
        const Strings lines = split_lines(table.output);
        answer.probe.outcome = ProbeOutcome::Failed;
        answer.probe.code = table.status;
        answer.probe.detail = lines.empty() ? "" : to_text(lines.front()).text;
    }
    return answer;
}

} // namespace cudoctor
