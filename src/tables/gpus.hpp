#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/version.hpp"

namespace cudoctor {

constexpr std::uint16_t nvidia_vendor_id = 0x10DE;

/// Returns the capabilities of all chips sold under this name in ascending order, none if unknown.
std::vector<Version> capabilities_of_gpu_name(std::string_view name);
/// Looks up a name as people type it: "rtx3060ti", "4070S", "4060 mobile", "A100 80G". A short name
/// that fits several models, such as "RTX 6000", gives the capabilities of all.
std::vector<Version> capabilities_of_typed_gpu(std::string_view name);
/// True if an existing or future chip may have this capability. A CUDA version like 12.4 fails.
bool is_possible_capability(const Version& capability);
/// Returns an unknown version for a device id that the table does not list.
Version capability_of_pci_device(std::uint16_t device);

} // namespace cudoctor
