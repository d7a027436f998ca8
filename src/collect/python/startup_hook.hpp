#pragma once

#include <string>

#include "collect/collector.hpp"

// `fix` puts these files into an environment. scripts/repair/_cudoctor_hook.py reads the list too.
namespace cudoctor {

/// This name sorts last, so the file is installed last.
constexpr const char* hook_starter_name = "_cudoctor_start.pth";
constexpr const char* hook_program_name = "_cudoctor_hook.py";
constexpr const char* hook_list_name = "_cudoctor_hook.txt";

/// This prefix marks a library whose only purpose is to give another library a second name.
constexpr const char* hook_alias_start = "_cudoctor_alias_";

/// A section lists what the hook does for one build of one framework.
struct HookSection {
    std::string module; ///< This is empty for the rows of format 1, which apply to any build.
    Strings witnesses;  ///< The section applies only while these files are unchanged.
    StartupHook rows;
};

/// Returns the sections that still apply. There are none unless `site` has all three files.
std::vector<HookSection> read_hook_sections(Collector& collector, const std::string& site);
/// Merges the rows of the sections that still apply.
StartupHook read_startup_hook(Collector& collector, const std::string& site);
/// Paths in the environment are written relative to its site, so the environment can be moved.
std::string startup_hook_text(const Host& host, const std::vector<HookSection>& sections,
                              const Python& python);

} // namespace cudoctor
