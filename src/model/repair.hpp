#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/finding.hpp"
#include "model/machine.hpp"

// These types hold the plans and reports of the commands that change the machine.
namespace cudoctor {

struct ToolkitChoice {
    Toolkit toolkit;
    std::vector<LibraryFile> cudnn; ///< These are in the toolkit, or installed apart for its CUDA.
    bool active = false;
};

enum class ChangeState : std::uint8_t { Unfinished, Finished, Undone, Pruned };
constexpr auto names_of(ChangeState /*tag*/) {
    return enum_names("unfinished", "finished", "undone", "pruned");
}

/// The journal records one change for each run of a command.
struct RecordedChange {
    std::string id;
    ChangeState state = ChangeState::Unfinished;
    std::string time; ///< The time is in UTC, as in 2026-12-25T18:00:00Z.
    Strings command;
    std::uint64_t backup_bytes = 0;

    /// Returns the command for display only. It quotes words with spaces, and escapes nothing.
    std::string command_text() const;
    /// Rounds up, so that a small backup does not show as 0.
    std::int64_t backup_megabytes() const;
};

struct LoadedLibrary {
    std::string path;
    std::string version; ///< The library reports this version. It is empty if there is none.
};

struct RepairReport {
    Fix steps;
    std::string change; ///< `undo` takes this number. It is empty if nothing was changed.
    Strings files;      ///< These files were written, moved away or restored.
    Findings findings;  ///< These findings remain, or block the change.
    std::vector<LoadedLibrary> loaded; ///< A child process loaded these as a test.
    std::vector<Message> notes;
    std::optional<Message> error;
    std::optional<std::vector<ToolkitChoice>> toolkits; ///< Only `use` sets this.
    Version chosen_cuda; ///< `use` sets this to the version of the toolkit that it has picked.
    std::optional<std::vector<RecordedChange>> changes; ///< Only `undo --list` sets this.
};

} // namespace cudoctor
