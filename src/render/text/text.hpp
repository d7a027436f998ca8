#pragma once

#include <optional>
#include <string>

#include "model/code_page.hpp"
#include "model/finding.hpp"
#include "model/log.hpp"
#include "model/snapshot.hpp"
#include "render/summary.hpp"

namespace cudoctor {

struct TextStyle {
    Language language = Language::English;
    bool colour = false;
    bool verbose = false;  ///< True to list every searched folder and loaded NVIDIA library.
    std::size_t width = 0; ///< The terminal width for wrapping, or 0 for a file or a pipe.
};

/// Returns `lead` and the wrapped message, with a newline. After a dash or a label, later lines
/// align with the first. After a bare indent they go deeper, so that the next message stands out.
std::string render_line(const Message& message, const TextStyle& style, std::string_view lead = {});
/// Returns an indented line that the user can type into the shell of `system`.
std::string render_command(const Strings& command, const System& system, const TextStyle& style);

/// Formats the rows as lines, with aligned columns two spaces apart.
std::string align(const std::vector<Strings>& rows);
/// Puts an empty line before each finding.
std::string render_findings(const System& system, const Findings& findings, const TextStyle& style);
/// Counts the errors and warnings that `render_findings` shows. Returns `all_clear` if it has none.
Message verdict_of(const Findings& findings, const Message& all_clear);
std::string render_page(const std::vector<SummaryRow>& rows, const System& system,
                        const Findings& findings, const Message& closing, const TextStyle& style);

/// Says in one sentence whether the target works.
Message headline_of(const Snapshot& snapshot, const Findings& findings);
/// Renders the output of `check`: the verdict, the summary and the findings. With the `target` of
/// `cudoctor fix`, that command stands in for the steps that it can take, unless -v is given.
std::string render_check(const Snapshot& snapshot, const Findings& findings, const TextStyle& style,
                         const std::optional<std::string>& target);
/// Renders a short summary of the machine, then the findings in full.
std::string render_text(const Snapshot& snapshot, const Findings& findings, const TextStyle& style);

/// Counts the findings of a log, or says why it has none.
Message verdict_of_log(const LogReading& reading, const Findings& findings);
/// Renders the output of `explain` for a log. The fixes use the shell of `system`.
std::string render_log_text(const LogReading& reading, const System& system,
                            const Findings& findings, const TextStyle& style);
std::string render_code_page(const CodePage& page, Language language);
std::string render_code_list(const std::vector<CodePage>& pages);

} // namespace cudoctor
