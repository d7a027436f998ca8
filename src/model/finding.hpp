#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/enum_names.hpp"
#include "base/message.hpp"
#include "base/text.hpp"
#include "model/action.hpp"
#include "model/codes.hpp"

namespace cudoctor {

/// An error will fail; a warning may, and says when.
enum class Severity : std::uint8_t { Error, Warning, Note };
constexpr auto names_of(Severity /*tag*/) { return enum_names("error", "warning", "note"); }

struct Evidence {
    enum class Kind : std::uint8_t { Found, Searched, Needs, Because, Quote };
    Kind kind = Kind::Because;
    Message text;
    std::vector<Message> details; ///< Shown to a person only on request.

    bool operator==(const Evidence& other) const = default;
};
constexpr auto names_of(Evidence::Kind /*tag*/) {
    return enum_names("found", "searched", "needs", "because", "quote");
}

struct FixStep {
    Message text;
    Action action;
    /// Marks the steps of a second way, to be taken in place of the first and not after it.
    bool alternative = false;

    bool operator==(const FixStep& other) const = default;
};
using Fix = std::vector<FixStep>;

/// Returns the actions of one kind among the steps.
template <typename Kind>
std::vector<const Kind*> actions_of(const Fix& steps) {
    std::vector<const Kind*> actions;
    for (const auto& step : steps) {
        if (const auto* const action = std::get_if<Kind>(&step.action)) {
            actions.push_back(action);
        }
    }
    return actions;
}

struct Finding {
    Code code = Code::LibraryMissing;
    Severity severity = Severity::Error;
    std::string subject;
    Message message;
    std::vector<Evidence> evidence;
    Fix fix;
    std::vector<Finding> consequences; ///< These go away with their cause.
    std::string consumer;              ///< This is set if the finding concerns one consumer alone.

    /// Returns a name that the same fault has in every run and language.
    std::string id() const;
    Layer layer() const;
    /// Returns the steps of the first way, or of the alternative one.
    Fix way(bool alternative) const;
    /// True if `fix` can take each step of that way.
    bool is_repairable(bool alternative) const;
};
using Findings = std::vector<Finding>;

bool has_error(const Findings& findings);

/// The steps that a command is about to take. The executor takes these and no others.
struct Plan {
    Findings reasons;
    Fix steps;
};

} // namespace cudoctor
