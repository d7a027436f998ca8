#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/platform.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "formats/binary/fatbin.hpp"
#include "formats/python/dependency.hpp"
#include "tables/frameworks.hpp"

namespace cudoctor {

/// A package that works only with some versions of another. See data/packages.toml.
struct Companion {
    std::string package;
    std::string anchor;
    bool same_version = false;
    Version free_from;
    Version first_anchor;
    Version any_minor_from;
};
const std::vector<Companion>& companions();

struct NumpyLimit {
    std::string package;
    Version before;
    bool fails_to_import = false;
};
/// Returns the releases that were compiled for NumPy 1 only.
const std::vector<NumpyLimit>& numpy_limits();

const Companion* find_companion(std::string_view package);

/// These packages run nvcc when they are used.
Strings compiling_packages();

/// A package that stores a framework's models in the user's home folder.
struct ModelStore {
    std::string package;
    std::string framework;
    std::string variable; ///< This variable moves the models elsewhere.
};
std::vector<ModelStore> model_stores();

/// Products that may fail when loaded into one process, although each package fits by itself.
struct Rivalry {
    Strings products;
    Message note;
};
std::vector<Rivalry> rivalries();

struct Conflict {
    Strings packages;
    bool same_major = false;
};
const std::vector<Conflict>& package_conflicts();

/// Returns the other packages that install the same modules, and so can stand in for this one.
Strings substitutes_for(const std::string& package);

Strings cuda_variable_names();

} // namespace cudoctor
