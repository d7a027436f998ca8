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

struct Dependency {
    std::string package;
    std::string specifiers; ///< The text reads like ">=9.8,<10.0", and is empty for any version.

    /// Returns the version, if the dependency asks for exactly one.
    std::string pin() const;
    /// Returns the oldest release that the dependency allows, if it sets such a limit.
    Version floor() const;
    /// An invalid version or specifier is no evidence of a fault, so it is allowed.
    bool allows(std::string_view version) const;
    /// Ignores the local part that a specifier asks for, such as "+cu124".
    bool allows_any_build_of(std::string_view version) const;
    /// True if some version satisfies both dependencies.
    bool overlaps(const Dependency& other) const;

    /// Throws if the text is invalid, so use it only for text that comes from the tables.
    static Dependency parse(std::string_view text);
};

/// Holds a whole dependency line, as PEP 508 defines it.
struct DependencyLine {
    Dependency dependency;
    Strings extras;
    std::string url;
    std::string marker;

    static std::optional<DependencyLine> parse(std::string_view text);
};

/// Returns the dependencies in a METADATA file that apply to `subject`, or only those that its
/// extra adds if it names one. Invalid lines are skipped.
std::vector<Dependency> parse_dependencies(std::string_view metadata, const MarkerSubject& subject);

/// Returns the packages that any extra in a METADATA file asks for.
Strings names_in_extras(std::string_view metadata);

} // namespace cudoctor
