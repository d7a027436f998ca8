#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/data.hpp"
#include "collect/logs/pattern.hpp"
#include "model/log.hpp"

// Typed access to data/logs/. docs/signatures.md explains the fields.
namespace cudoctor {

struct KnownSymptom {
    std::string id;
    std::optional<Code> code; ///< None for a sign that only other symptoms refer to.
    Strings unless;
    Strings only_with;
    const DataNode* row = nullptr;

    /// For one library, which may be empty.
    Symptom make(const std::string& library) const;
};

struct KnownStatus {
    StatusCode status;
    const KnownSymptom* symptom = nullptr;
};

/// One pattern, and what a match of it means: a symptom, a status, facts, or several of these.
struct Signature {
    Pattern pattern;
    const KnownSymptom* symptom = nullptr;
    const KnownStatus* status = nullptr;
    std::string family;  ///< Of the number in its {status}.
    std::string package; ///< That its {row} or {release} is of.
    std::string framework;
    bool is_sdk = false;
    Device device = Device::Unknown;
    std::optional<Os> os;

    /// Of two such matches that overlap, the earlier signature's counts.
    bool is_exclusive() const { return symptom != nullptr || status != nullptr || !family.empty(); }
};

const std::vector<KnownSymptom>& known_symptoms();
const std::vector<Signature>& signatures();
const KnownStatus* find_status(std::string_view family, std::int64_t number);

/// The stems of the libraries whose names can be restored when their punctuation is lost.
Strings restorable_stems();
/// What a companion's release asks of its anchor, where its number tells.
std::vector<Dependency> implied_dependencies(const std::string& package, const Version& release);

} // namespace cudoctor
