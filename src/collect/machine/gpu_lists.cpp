#include "collect/machine/gpu_lists.hpp"

#include <algorithm>
#include <utility>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

using Listed = std::vector<ListedGpu>;

/// Drivers before CUDA 9.2 give no UUID, and CUDA and NVML may disagree on that of a virtual GPU.
bool share_uuids(const Listed& some, const Listed& others) {
    return std::ranges::any_of(some, [&](const ListedGpu& gpu) {
        return !gpu.uuid.empty() && std::ranges::count(others, gpu.uuid, &ListedGpu::uuid) > 0;
    });
}

/// Without UUIDs the order decides, since both libraries list GPUs of one name in the bus's order.
void copy_measurements(Listed measured, Listed& gpus) {
    const bool by_uuid = share_uuids(gpus, measured);
    for (auto& gpu : gpus) {
        const auto match = std::ranges::find_if(measured, [&](const ListedGpu& other) {
            return by_uuid ? other.uuid == gpu.uuid : other.name == gpu.name;
        });
        if (match != measured.end()) {
            gpu.memory_mib = match->memory_mib;
            gpu.free_mib = match->free_mib;
            gpu.mig_instances = match->mig_instances;
            measured.erase(match);
        }
    }
}

/// Returns the numbers that CUDA reads, which end at the first entry that names no device.
std::optional<std::vector<std::size_t>> numbers_in(const std::string& list, std::size_t count) {
    std::vector<std::size_t> numbers;
    for (const auto& entry : split(list, ',')) {
        if (has_text(entry, "GPU-") || has_text(entry, "MIG-")) {
            return std::nullopt;
        }
        const Version number = Version::parse(entry);
        if (!number.known() || std::cmp_greater_equal(number.major(), count)) {
            break;
        }
        numbers.push_back(static_cast<std::size_t>(number.major()));
    }
    return numbers;
}

void keep_visible(const Listed& visible, const std::string& restriction, Listed& gpus) {
    const auto numbers = numbers_in(restriction, gpus.size());
    for (auto& gpu : gpus) {
        gpu.visible = false;
    }
    for (std::size_t place = 0; place < visible.size(); ++place) {
        const ListedGpu& seen = visible[place];
        ListedGpu* match = find_first(gpus, [&](const ListedGpu& gpu) {
            return !gpu.visible && gpu.uuid == seen.uuid && gpu.name == seen.name;
        });
        if (seen.uuid.empty() && numbers && place < numbers->size() &&
            gpus[(*numbers)[place]].name == seen.name) {
            match = &gpus[(*numbers)[place]];
        }
        if (match != nullptr) {
            match->visible = true;
        } else {
            gpus.push_back(seen); // This is a MIG instance, which appears only when it is named.
        }
    }
}

} // namespace

std::vector<Gpu> merge_gpu_lists(GpuLists lists, const std::optional<std::string>& restriction) {
    if (lists.all.empty()) {
        std::vector<Gpu> gpus(lists.monitored.begin(), lists.monitored.end());
        apply_visible_list(restriction, gpus);
        return gpus;
    }
    if (restriction) {
        keep_visible(lists.visible, *restriction, lists.all);
    }
    copy_measurements(std::move(lists.monitored), lists.all);
    return {lists.all.begin(), lists.all.end()};
}

void apply_visible_list(const std::optional<std::string>& restriction, std::vector<Gpu>& gpus) {
    const auto numbers = restriction ? numbers_in(*restriction, gpus.size()) : std::nullopt;
    for (std::size_t i = 0; numbers && i < gpus.size(); ++i) {
        gpus[i].visible = contains(*numbers, i);
    }
}

} // namespace cudoctor
