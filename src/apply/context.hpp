#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "base/unreadable.hpp"
#include "collect/files/one_file.hpp"
#include "model/finding.hpp"
#include "os/editor.hpp"
#include "os/host.hpp"

namespace cudoctor {

struct DownloadOptions {
    std::string mirror; ///< This is an address, or the name of a set in data/mirrors.toml.
    std::chrono::seconds stall_limit{30};
    /// False if a plan must not state its size, which takes the network and the target's pip.
    bool measures = true;
    /// If this is set, a document must arrive by then, and gets only one attempt.
    std::optional<std::chrono::steady_clock::time_point> deadline;
};

struct RepairContext {
    const Host* host = nullptr;
    Editor* editor = nullptr;
    Progress progress;                        ///< This callback may be empty.
    std::function<void(const Message&)> tell; ///< This callback shows the user a status line.
    /// A repair can reveal another fault. This callback asks whether to run the new steps too.
    std::function<bool(const Plan&)> approve;
    DownloadOptions download;
    Strings command; ///< The journal records this command line.
    /// If this callback is set, it receives the installer's output in place of the terminal.
    std::function<void(std::string_view)> output;
    std::function<bool()> is_cancelled; ///< This callback may be empty.

    Paths paths() const { return host->paths(); }
};

/// This is no Failure, so that nothing tries another way, and the whole change is rolled back.
struct Cancellation : std::exception {};

inline void stop_if_cancelled(const RepairContext& context) {
    if (context.is_cancelled && context.is_cancelled()) {
        throw Cancellation();
    }
}

/// A proposal is a change that is planned but not yet applied.
struct Proposal {
    Plan plan;
    /// This function runs the plan's steps, and throws Failure. It is empty if there are no steps.
    std::function<void()> apply;
    /// This function leaves out the plan's optional steps. It is empty if there are none.
    std::function<void()> decline_optional;
};

inline Failure cannot_read(const std::string& path, FileError reason) {
    return Failure(unreadable(path, reason));
}

/// This failure means that the user's request is invalid or names unreadable input.
struct BadRequest : Failure {
    using Failure::Failure;
};

template <typename T>
T require_value(Result<T> result) {
    if (!result) {
        throw BadRequest(result.error());
    }
    return std::move(*result);
}

/// This failure carries findings, so the user gets a code and advice.
struct Refusal : Failure {
    explicit Refusal(Findings why) : Failure(why.front().message), findings(std::move(why)) {}
    Findings findings;
};

/// This refusal concerns only the releases that were asked for, so other releases may work.
struct UnfitReleases : Refusal {
    using Refusal::Refusal;
};

} // namespace cudoctor
