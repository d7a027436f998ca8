#pragma once

#include <cstdint>
#include <optional>

#include "model/delivery.hpp"
#include "model/finding.hpp"

// The rules of `bundle`, and of `check` on a generated project or a bundle.
namespace cudoctor {

/// What a site can expect of the program.
enum class Outlook : std::uint8_t { Gpu, Cpu, Fails };
constexpr auto names_of(Outlook /*tag*/) { return enum_names("gpu", "cpu", "fails"); }

struct SiteVerdict {
    Findings findings;
    Outlook outlook = Outlook::Fails;
};

/// None for a project without its SDK.
std::optional<MachineNeeds> needs_of(const Delivery& delivery);

/// What is wrong with it on any machine.
Findings check_delivery(const Delivery& delivery);
Findings check_settings(const ProjectSettings& settings, const BuildFacts& paddle, Os os);
/// Has the user put `line` into the settings.
FixStep set_step(const ProjectSettings& settings, const std::string& line,
                 bool alternative = false);
inline Shape shape_of(const std::vector<int>& sizes) { return {sizes.begin(), sizes.end()}; }
/// The memory that the settings take, and their precision.
Findings check_settings_on_gpu(const ProjectSettings& settings, const Gpu& gpu);
/// The system, the processor, the driver and the GPU. `others` are those already found.
SiteVerdict judge_site(const Delivery& delivery, Snapshot site, Findings others);
/// The same with what `--deep` saw of this very program.
SiteVerdict judge_here(const Delivery& delivery, const Snapshot& here, Findings others);

/// What keeps a program, the snapshot's only framework, from being bundled. `forced` lets parts
/// for different CUDAs pass.
Findings check_closure(const Snapshot& snapshot, bool forced);
/// What the loader makes of a project's SDK or of a bundle on this machine.
Findings check_delivery_loads(const Delivery& delivery, const Snapshot& snapshot);

/// "7.5 to 8.9, from 9.0 on through PTX"
Message describe_ranges(const std::vector<GpuRange>& ranges);

} // namespace cudoctor
