#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// These types follow PEP 440. tests/project/test_dependencies.py compares them with `packaging`.
namespace cudoctor {

/// Each number in a package version has at most 18 digits.
struct PackageVersion {
    using Number = std::int64_t;

    Number epoch = 0;
    std::vector<Number> release;
    std::optional<std::pair<int, Number>> pre; ///< The stage is 0 for a, 1 for b and 2 for rc.
    std::optional<Number> post;
    std::optional<Number> dev;
    /// Each piece has a rank that sorts words first, and then numbers by their length.
    std::vector<std::pair<std::size_t, std::string>> local;

    static std::optional<PackageVersion> parse(std::string_view text);
    std::strong_ordering operator<=>(const PackageVersion& other) const;
    bool operator==(const PackageVersion& other) const { return std::is_eq(*this <=> other); }
};

/// Holds one version comparison, such as ">=9.8" or "==12.*".
struct Specifier {
    /// Each sign precedes the shorter signs that it starts with.
    static constexpr std::array<std::string_view, 8> signs{
        "===", "==", "!=", "~=", "<=", ">=", "<", ">"};

    std::string comparison;
    std::string text; ///< This is the version as it was written.
    PackageVersion version;

    static std::optional<Specifier> parse(std::string_view clause);
    /// Treats a pre-release like any other version, as pip does for an installed package.
    bool allows(std::string_view candidate) const;
};

/// Parses comma-separated clauses. Returns nullopt if any clause is invalid.
std::optional<std::vector<Specifier>> parse_specifiers(std::string_view text);

} // namespace cudoctor
