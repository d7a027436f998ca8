#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/data.hpp"
#include "model/log.hpp"

// These types hold what data/logs/ knows about messages and error codes. `explain` meets them in
// logs, and `check` in the driver's answers.
namespace cudoctor {

/// Each pair is the name of a placeholder and its value.
using Placeholders = std::vector<std::pair<std::string, std::string>>;

struct KnownSymptom {
    std::string id;
    std::optional<Code> code; ///< An entry that only other symptoms refer to has no code.
    Strings unless;
    Strings only_with;
    const DataNode* row = nullptr;

    /// The values of a match take the place of their placeholders in the row's texts.
    Symptom make(const Placeholders& values = {}) const;
    /// Returns the symptom that the same message means in a program that PyInstaller has packed.
    const KnownSymptom& when_frozen() const;
};

struct KnownStatus {
    StatusCode status;
    const KnownSymptom* symptom = nullptr;
};

const DataNode& common_log_table();
const DataNode& status_tables();
const std::vector<KnownSymptom>& known_symptoms();
const KnownSymptom* find_symptom(std::string_view id);
const std::vector<KnownStatus>& known_statuses();
const KnownStatus* find_status(std::string_view family, std::int64_t number);

} // namespace cudoctor
