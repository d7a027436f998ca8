#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// One fact that differs between two snapshots.
struct ChangedFact {
    enum class Kind : std::uint8_t {
        System,
        Gpu,
        Driver,
        Python,
        Variable,
        Package,
        Toolkit,
        Library
    };
    Kind kind = Kind::System;
    std::string subject;
    std::string before; ///< The text is empty if the first snapshot lacks the subject.
    std::string after;
    std::string consumer; ///< This framework loads the library.
    Strings causes;       ///< These are the ids of the new findings that the change explains.
};
constexpr auto names_of(ChangedFact::Kind /*tag*/) {
    return enum_names("system", "gpu", "driver", "python", "variable", "package", "toolkit",
                      "library");
}

struct SnapshotDifference {
    System system;                    ///< This is the second snapshot's.
    std::vector<ChangedFact> changes; ///< Those that explain a new finding come first.
    Findings appeared;
    Findings resolved;
};

} // namespace cudoctor
