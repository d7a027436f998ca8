#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "base/version.hpp"
#include "formats/python/markers.hpp"

namespace cudoctor {

/// Returns a distribution's name as pip compares it: in lower case, with hyphens.
std::string normal_package_name(std::string_view name);

/// What one distribution asks of another.
struct Dependency {
    std::string package;
    std::string specifiers; ///< These read like ">=9.8,<10.0", and are empty for any version.

    /// Returns the version, if the dependency asks for exactly one.
    std::string pin() const;
    /// Returns the oldest release that the dependency allows, if it sets such a limit.
    Version floor() const;
    /// An invalid version or specifier is no evidence of a fault, so it is allowed.
    bool allows(std::string_view version) const;
    /// Ignores the local part that a specifier asks for, such as "+cu124".
    bool allows_any_build_of(std::string_view version) const;
    /// True if some version satisfies both.
    bool overlaps(const Dependency& other) const;

    /// Throws if the text is invalid, so it is for the tables and for what was made from them.
    static Dependency parse(std::string_view text);
};

/// A whole line of PEP 508.
struct DependencyLine {
    Dependency dependency;
    Strings extras;
    std::string url;
    std::string marker;

    static std::optional<DependencyLine> parse(std::string_view text);
};

/// Returns what a METADATA file asks for in that installation, or what the subject's extra adds.
/// It leaves out a line that is invalid.
std::vector<Dependency> parse_dependencies(std::string_view metadata, const MarkerSubject& subject);

} // namespace cudoctor
