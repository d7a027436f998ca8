#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/message.hpp"
#include "base/platform.hpp"
#include "formats/python/dependency.hpp"

namespace cudoctor {

// data/breaks.toml explains the fields.

/// These releases fail together, although their metadata allows them.
struct KnownBreak {
    std::vector<Dependency> packages;
    std::vector<Dependency> with;
    std::vector<Dependency> beside;
    std::optional<Os> os;
    std::string unless_variable;
    bool unless_system_python = false;
    bool with_conda_package = false;
    bool is_certain = false;
    Message says;
    std::vector<Strings> cures;
    std::optional<Message> advice;
};
const std::vector<KnownBreak>& known_breaks();

/// True if this release checks its requirement on `dependency` when it is imported.
bool enforces(const std::string& package, const std::string& version,
              const std::string& dependency);

/// These packages are of no use without a module that they do not declare.
struct NeededModule {
    std::vector<Dependency> packages;
    std::string module;
    Strings or_modules;
    std::string install;
};
const std::vector<NeededModule>& needed_modules();

} // namespace cudoctor
