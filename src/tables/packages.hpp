#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/platform.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "formats/binary/fatbin.hpp"
#include "tables/frameworks.hpp"

namespace cudoctor {

/// A distribution's name as pip compares it: lower case, with hyphens.
std::string normal_package_name(std::string_view name);

/// What one distribution asks of another.
struct Requirement {
    std::string package;
    std::string specifiers; ///< Such as ">=9.8,<10.0"; empty for any version.

    /// Empty unless it asks for exactly one version.
    std::string pin() const;
    /// The oldest version that it allows; unknown if it sets no such limit.
    Version floor() const;
    /// Compares release numbers only: local, pre- and post-release parts do not count.
    bool allows(std::string_view version) const;
    /// Whether some version satisfies both.
    bool overlaps(const Requirement& other) const;
    /// Whether every clause is a comparison and a version.
    bool is_valid() const;

    /// From "numpy>=1.21,<2".
    static Requirement parse(std::string_view text);
};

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
/// The releases that were compiled for NumPy 1 only.
const std::vector<NumpyLimit>& numpy_limits();

/// Those that run nvcc when they are used.
Strings compiling_packages();
/// Those that keep Paddle models under the user's folder, each with the variable that moves them.
std::vector<std::pair<std::string, std::string>> model_downloading_packages();

struct Conflict {
    Strings packages;
    bool same_major = false;
};
const std::vector<Conflict>& package_conflicts();

Strings cuda_variable_names();

} // namespace cudoctor
