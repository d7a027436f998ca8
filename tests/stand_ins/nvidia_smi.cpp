// This program mocks nvidia-smi. Like the real one, it reports no CUDA version before driver 410
// and no compute capability before 510. It also answers the other tools in the benchmark.
#include <iostream>
#include <map>

#include "machine.hpp"

using stand_in::number;
using stand_in::setting;

namespace {

std::string cuda_version() {
    const int level = number(setting("LEVEL"));
    return std::to_string(level / 1000) + '.' + std::to_string(level % 1000 / 10);
}

void print_table(const std::string& version) {
    std::cout << "| NVIDIA-SMI " << version << "    Driver Version: " << version;
    if (number(version) >= 410) {
        std::cout << "    CUDA Version: " << cuda_version();
    }
    std::cout << "    |\n";
    int index = 0;
    for (const auto& gpu : stand_in::gpus()) {
        std::cout << "|   " << index++ << "  " << gpu.name.substr(0, 15)
                  << "...  WDDM | 00000000:01:00.0 N/A |   N/A |\n";
    }
}

int print_fields(const std::string& version, const std::string& fields, bool units) {
    int index = 0;
    for (const auto& gpu : stand_in::gpus()) {
        const std::string position = std::to_string(index++);
        std::map<std::string, std::string> known{{"index", position},
                                                 {"name", gpu.name},
                                                 {"uuid", uuid_of(gpu)},
                                                 {"memory.total", units ? "12288 MiB" : "12288"},
                                                 {"driver_version", version}};
        if (number(version) >= 510) {
            known["compute_cap"] = std::to_string(gpu.major) + '.' + std::to_string(gpu.minor);
        }
        std::string row;
        std::istringstream list(fields);
        for (std::string field; std::getline(list, field, ',');) {
            if (!known.contains(field)) {
                std::cout << "Field \"" << field << "\" is not a valid field to query.\n";
                return 2;
            }
            row += (row.empty() ? "" : ", ") + known[field];
        }
        std::cout << row << '\n';
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    constexpr int version_mismatch = 18;
    const std::string version = setting("VERSION");
    const std::string query = argc > 1 ? argv[1] : "";
    const std::string format = argc > 2 ? argv[2] : "";
    if (number(setting("NVML_FAULT")) == version_mismatch) {
        std::cout << "Failed to initialize NVML: Driver/library version mismatch\n";
        return version_mismatch;
    }
    if (query.starts_with("--query-gpu=")) {
        return print_fields(version, query.substr(query.find('=') + 1),
                            !format.ends_with("nounits"));
    }
    if (query == "-q" && format == "-x") {
        std::cout << "<nvidia_smi_log><driver_version>" << version
                  << "</driver_version><cuda_version>" << cuda_version()
                  << "</cuda_version></nvidia_smi_log>\n";
    } else {
        print_table(version);
    }
}
