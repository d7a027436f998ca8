#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <utility>

#include "base/unreadable.hpp"
#include "collect/files/one_file.hpp"
#include "model/finding.hpp"
#include "os/editor.hpp"
#include "os/host.hpp"

namespace cudoctor {

struct DownloadOptions {
    std::string mirror;
    std::chrono::seconds stall_limit{30};
};

/// What every repair works with.
struct RepairContext {
    const Host* host = nullptr;
    Editor* editor = nullptr;
    Progress progress;                        ///< May be empty.
    std::function<void(const Message&)> tell; ///< A line for a person who waits.
    /// A repair can reveal another fault. This asks whether to take the new steps too.
    std::function<bool(const Plan&)> approve;
    DownloadOptions download;
    Strings command; ///< As it was typed, for the journal.

    Paths paths() const { return host->paths(); }
};

/// A change that is planned and not yet made.
struct Proposal {
    Plan plan;
    /// This takes the plan's steps, and throws Failure. It is empty if there is nothing to do.
    std::function<void()> apply;
};

inline Failure cannot_read(const std::string& path, FileError reason) {
    return Failure(unreadable(path, reason));
}

/// What was asked for cannot be read or makes no sense.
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

/// A failure that has a code, and advice.
struct Refusal : Failure {
    explicit Refusal(Findings why) : Failure(why.front().message), findings(std::move(why)) {}
    Findings findings;
};

} // namespace cudoctor
