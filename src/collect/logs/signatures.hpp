#pragma once

#include <optional>
#include <string>
#include <vector>

#include "collect/logs/pattern.hpp"
#include "model/known_symptoms.hpp"

// These types give access to data/logs/. Its common.toml explains the fields.
namespace cudoctor {

/// A signature is a pattern and its meaning: a symptom, a status, facts, or several of these.
struct Signature {
    Pattern pattern;
    const KnownSymptom* symptom = nullptr;
    const KnownStatus* status = nullptr;
    std::string family;  ///< The number in {status} belongs to this family of status codes.
    std::string package; ///< {row} or {release} gives the version of this package.
    std::string framework;
    Version capability; ///< The pattern's words name a GPU of this capability.
    bool is_sdk = false;
    Device device = Device::Unknown;
    std::optional<Os> os;

    /// If two exclusive matches overlap, only the match of the earlier signature counts.
    bool is_exclusive() const { return symptom != nullptr || status != nullptr || !family.empty(); }
};

const std::vector<Signature>& signatures();

/// Returns the stems of the library names that can be restored after their punctuation is lost.
Strings restorable_stems();
/// Returns the regular expression of this name in common.toml.
const std::string& regex_named(std::string_view name);
/// Infers from a companion package's version which version of its framework it depends on.
std::vector<Dependency> implied_dependencies(const std::string& package, const Version& release);

} // namespace cudoctor
