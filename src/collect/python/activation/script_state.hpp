#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "collect/collector.hpp"

namespace cudoctor {

/// Says whether a condition holds or a line runs, as far as is known without running the script.
enum class Truth : std::uint8_t { No, Maybe, Yes };
inline Truth truth_of(bool holds) { return holds ? Truth::Yes : Truth::No; }
inline Truth both(Truth a, Truth b) { return std::min(a, b); }
inline Truth either(Truth a, Truth b) { return std::max(a, b); }
inline Truth opposite(Truth a) { return a == Truth::Maybe ? a : truth_of(a == Truth::No); }

/// This placeholder stands for text that is known only by running the script. It lets the known
/// entries of a search path survive beside an unknown one.
constexpr const char* unknown_text = "\x01";
inline bool is_known(std::string_view text) { return !has_text(text, unknown_text); }

/// Holds the variables of a simulated shell, which reads activation scripts and runs nothing.
class ScriptState {
public:
    struct Entry {
        std::string name;
        std::string value;
        bool exported = false;
        UnclearSetting origin; ///< This line of a script made the value unknown.
    };
    using Entries = std::map<std::string, Entry>;

    explicit ScriptState(Collector& collector);

    const Host& host() const { return collector_->host(); }

    std::optional<std::string> value(const std::string& name) const;
    std::string text(const std::string& name) const { return value(name).value_or(""); }
    /// The value becomes unknown if `runs` is `Maybe`.
    void assign(const std::string& name, std::string value, Truth runs);
    void export_variable(const std::string& name, std::string value, Truth runs);
    void unset(const std::string& name, Truth runs);
    /// Supplies the value that a stock script computes for `name` in ways that cannot be simulated.
    void assume(const std::string& name, const std::string& value);
    /// Notes a line that could do anything, such as `module load`.
    void lose_track(Truth runs);

    /// Passes a script's text to `interpret`. If the path is unknown, it calls `lose_track`.
    void read_script(const std::string& path, Truth runs,
                     const std::function<void(std::string_view)>& interpret);
    /// Reads a script as `read_script` does, for a language that is interpreted line by line.
    void read_lines(const std::string& path, Truth runs,
                    const std::function<void(std::string_view)>& interpret);
    const std::string& script() const { return script_; }
    void set_line(std::int64_t line) { line_ = line; }
    /// Counts work, so that no script can hang the check. Returns false once the limit is passed.
    bool spend(std::size_t bytes = 0);
    Truth exists(const std::string& path, std::optional<EntryKind> kind) const;

    /// A subshell restores these entries when it ends.
    Entries& entries() { return entries_; }
    /// Returns the variables that a program would get, without a search path's unknown entries.
    NamedValues environment() const;
    /// Returns the variables that affect loading and whose values are not fully known.
    std::vector<UnclearSetting> unclear_settings() const;

private:
    std::string key(const std::string& name) const;

    Collector* collector_;
    Entries entries_;
    std::map<std::string, std::string> assumed_;
    std::optional<UnclearSetting> lost_at_;
    std::string script_;
    std::int64_t line_ = 0;
    int depth_ = 0;
    std::size_t work_ = 0;
};

// Each function applies a script in one shell's language to the state.
void read_posix_script(ScriptState& state, const std::string& path, Truth runs);
void read_fish_script(ScriptState& state, const std::string& path, Truth runs);
void read_batch_script(ScriptState& state, const std::string& path, Truth runs);
void read_powershell_script(ScriptState& state, const std::string& path, Truth runs);

} // namespace cudoctor
