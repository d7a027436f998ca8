#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/version.hpp"

namespace cudoctor {

constexpr std::uint16_t nvidia_vendor_id = 0x10DE;

/// Ascending. Several if the name was sold with several chips; none if it is unknown.
std::vector<Version> capabilities_of_gpu_name(std::string_view name);
/// The same for a name as people type it: "rtx3060ti", "4070S", "4060 mobile", "A100 80G".
/// A short name that fits several models, such as "RTX 6000", gives the capabilities of all.
std::vector<Version> capabilities_of_typed_gpu(std::string_view name);
/// Whether a chip has this capability, or a future one may. A CUDA version such as 12.4 fails.
bool is_possible_capability(const Version& capability);
/// Unknown for an id beyond the table.
Version capability_of_pci_device(std::uint16_t device);

} // namespace cudoctor
