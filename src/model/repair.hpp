#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/finding.hpp"
#include "model/machine.hpp"

// What the commands that change the machine plan and report.
namespace cudoctor {

struct ToolkitChoice {
    Toolkit toolkit;
    std::vector<LibraryFile> cudnn; ///< In it, or installed apart for its CUDA.
    bool active = false;
};

enum class ChangeState : std::uint8_t { Unfinished, Finished, Undone, Pruned };
constexpr auto names_of(ChangeState /*tag*/) {
    return enum_names("unfinished", "finished", "undone", "pruned");
}

/// One run of a command, as the journal has it.
struct RecordedChange {
    std::string id;
    ChangeState state = ChangeState::Unfinished;
    std::string time; ///< UTC, as in 2026-12-25T18:00:00Z.
    Strings command;
    std::uint64_t backup_bytes = 0;

    /// To read, not to run: a word with a space is in quotes.
    std::string command_text() const;
    /// Rounded up, so that a small backup does not read as none.
    std::int64_t backup_megabytes() const;
};

struct LoadedLibrary {
    std::string path;
    std::string version; ///< As it states it; empty if it does not.
};

struct RepairReport {
    Fix steps;
    std::string change;                ///< The number to give `undo`; empty if nothing was changed.
    Strings files;                     ///< What was written, moved away or brought back.
    Findings findings;                 ///< What is left, or what stands in the way.
    std::vector<LoadedLibrary> loaded; ///< By a child process, as a proof.
    std::vector<Message> notes;
    std::optional<Message> error;
    std::optional<std::vector<ToolkitChoice>> toolkits; ///< Of `use`.
    Version chosen_cuda; ///< `use` sets this to the version of the toolkit that it has picked.
    std::optional<std::vector<RecordedChange>> changes; ///< Of `undo --list`.
};

} // namespace cudoctor
