#pragma once

#include <string>

#include "model/finding.hpp"
#include "model/log.hpp"
#include "model/snapshot.hpp"
#include "render/summary.hpp"

namespace cudoctor {

struct TextStyle {
    Language language = Language::English;
    bool colour = false;
    bool verbose = false;  ///< Lists every folder searched and every library of NVIDIA's loaded.
    std::size_t width = 0; ///< Of the terminal, to which prose is wrapped; 0 for a file or a pipe.
};

/// A message after `lead`, wrapped, with its line end. After a dash or a label its other lines
/// align with the first; after a bare indent they go deeper, so that the next message stands out.
std::string render_line(const Message& message, const TextStyle& style, std::string_view lead = {});

/// Each after an empty line.
std::string render_findings(const System& system, const Findings& findings, const TextStyle& style);

/// What `check` prints for a person: the machine in a few lines, then the findings.
std::string render_text(const Snapshot& snapshot, const Findings& findings, const TextStyle& style);

/// The rows, the findings, and a closing line.
std::string render_page(const std::vector<SummaryRow>& rows, const System& system,
                        const Findings& findings, const Message& closing, const TextStyle& style);

/// What `explain` prints for a log. The fixes are for the shell of `system`.
std::string render_log_text(const LogReading& reading, const System& system,
                            const Findings& findings, const TextStyle& style);

} // namespace cudoctor
