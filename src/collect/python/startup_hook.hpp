#pragma once

#include <string>

#include "collect/collector.hpp"

// The files that `fix` puts into an environment. scripts/repair/_cudoctor_hook.py reads the same
// list.
namespace cudoctor {

constexpr const char* hook_starter_name =
    "_cudoctor_start.pth"; ///< Sorts last, so it is put in place last.
constexpr const char* hook_program_name = "_cudoctor_hook.py";
constexpr const char* hook_list_name = "_cudoctor_hook.txt";

/// Starts the name of a library that only gives another library a further name.
constexpr const char* hook_alias_start = "_cudoctor_alias_";

/// What the hook does for one build of one framework.
struct HookSection {
    std::string module; ///< Empty for the rows of format 1, which hold for any build.
    Strings witnesses;  ///< The section holds only while these files stay as they are.
    StartupHook rows;
};

/// The sections that hold now. There are none unless `site` has all three files.
std::vector<HookSection> read_hook_sections(Collector& collector, const std::string& site);
/// What those sections do together.
StartupHook read_startup_hook(Collector& collector, const std::string& site);
/// Paths in the environment are written relative to its site, so that it can be moved.
std::string startup_hook_text(const Host& host, const std::vector<HookSection>& sections,
                              const Python& python);

} // namespace cudoctor
