#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// These types follow PEP 440, and tests/project/test_dependencies.py holds them to `packaging`.
namespace cudoctor {

/// The version of a Python package. Each of its numbers has at most 18 digits.
struct PackageVersion {
    using Number = std::int64_t;

    Number epoch = 0;
    std::vector<Number> release;
    std::optional<std::pair<int, Number>> pre; ///< The first is 0 for a, 1 for b and 2 for rc.
    std::optional<Number> post;
    std::optional<Number> dev;
    /// Each piece has a rank that puts words first, and then numbers by their length.
    std::vector<std::pair<std::size_t, std::string>> local;

    static std::optional<PackageVersion> parse(std::string_view text);
    std::strong_ordering operator<=>(const PackageVersion& other) const;
    bool operator==(const PackageVersion& other) const { return std::is_eq(*this <=> other); }
};

/// One comparison with a version, such as ">=9.8" or "==12.*".
struct Specifier {
    std::string comparison;
    std::string text; ///< This is the version as it was written.
    PackageVersion version;

    static std::optional<Specifier> parse(std::string_view clause);
    /// A pre-release is allowed like any other, as pip allows one that is installed.
    bool allows(std::string_view candidate) const;
};

/// Reads clauses that commas separate. The result is none if one of them is invalid.
std::optional<std::vector<Specifier>> parse_specifiers(std::string_view text);

} // namespace cudoctor
