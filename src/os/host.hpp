#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/file.hpp"
#include "base/paths.hpp"
#include "base/platform.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

namespace cudoctor {

enum class EntryKind : std::uint8_t { Missing, File, Folder, Other };

using NamedValues = std::vector<std::pair<std::string, std::string>>;

struct PciDevice {
    std::uint16_t vendor = 0;
    std::uint16_t device = 0;
    std::string name; ///< Empty where the system has none.
};

struct Command {
    Strings arguments; ///< The first is the program's full path.
    std::chrono::milliseconds time_limit{};
    NamedValues environment;
};

struct CommandResult {
    enum class Ending : std::uint8_t { NotStarted, Exited, Crashed, TimedOut };
    Ending ending = Ending::NotStarted;
    std::uint32_t status = 0; ///< The exit status, signal or exception code.
    std::string output;       ///< Standard output and error, as far as they came.
};

/// What does not change while the program runs.
struct HostFacts {
    Os os = Os::Linux;
    Architecture architecture = Architecture::Unknown;
    bool lacks_avx = false;
    std::string current_folder;
    std::string own_program;
    std::string windows_folder; ///< Such as C:\Windows.
    Version glibc;
    NamedValues environment;
};

/// The machine, read-only: nothing here writes. Tests put an in-memory one in its place.
class Host {
public:
    explicit Host(HostFacts facts) : facts_(std::move(facts)) {}
    virtual ~Host() = default;

    /// Follows links.
    virtual EntryKind kind(const std::string& path) const = 0;
    /// The names in a folder, in no particular order.
    virtual FileResult<Strings> list(const std::string& folder) const = 0;
    virtual FileResult<std::unique_ptr<File>> open(const std::string& path) const = 0;
    /// With all links resolved; `path` itself if that fails.
    virtual std::string real_path(const std::string& path) const = 0;
    /// The graphics cards on the PCI bus, with or without a driver.
    virtual std::vector<PciDevice> display_adapters() const = 0;
    /// Program names, from the parent process upwards.
    virtual Strings ancestor_processes() const = 0;
    virtual CommandResult run(const Command& command) const = 0;

    /// Those of the folders that do not answer in time. From then on they read as absent, with all
    /// on their mount or share, so ask before looking into a folder that a variable names.
    virtual Strings unresponsive_folders(const Strings& /*folders*/) const { return {}; }

    /// Linux only: a short file of /proc or /sys, trimmed; empty if there is none.
    virtual std::string kernel_text(const std::string& /*path*/) const { return {}; }

    // Windows only. A registry key starts with HKLM\ or HKCU\; numbers read as decimal text,
    // and a list as lines.
    virtual NamedValues registry_values(const std::string& /*key*/) const { return {}; }
    virtual Strings registry_subkeys(const std::string& /*key*/) const { return {}; }
    /// The program behind an app execution alias; empty if `path` is none.
    virtual std::string alias_target(const std::string& /*path*/) const { return {}; }
    /// Reads bytes as a program does that uses the system's code page, such as an older Python.
    virtual std::string from_system_code_page(const std::string& bytes) const { return bytes; }

    const HostFacts& facts() const { return facts_; }
    bool is_windows() const { return facts_.os == Os::Windows; }
    Paths paths() const { return Paths(facts_.os); }
    std::string absolute(std::string_view path) const;
    std::string system32() const;

    std::optional<std::string> variable(std::string_view name) const;
    /// Empty if the variable is not set.
    std::string variable_text(std::string_view name) const { return variable(name).value_or(""); }
    /// Ours, with one variable changed or, without a `value`, left out.
    NamedValues environment_with(std::string_view name, std::optional<std::string> value) const;
    std::string registry_value(const std::string& key, std::string_view name) const;

    bool is_file(const std::string& path) const { return kind(path) == EntryKind::File; }
    bool is_folder(const std::string& path) const { return kind(path) == EntryKind::Folder; }
    /// The entries of PATH as written, each safe to look into.
    Strings search_path() const;
    /// The first file of this name in a folder of PATH; empty if there is none.
    std::string find_on_path(std::string_view name) const;
    /// The full paths of the entries named `prefix`*`suffix`, sorted; none if unreadable.
    Strings entries(const std::string& folder, std::string_view prefix = {},
                    std::string_view suffix = {}) const;
    /// A whole file of at most 16 MiB.
    FileResult<std::string> read_bytes(const std::string& path) const;
    /// The same as UTF-8, however it was saved.
    FileResult<std::string> read_text(const std::string& path) const;

protected:
    HostFacts& mutable_facts() { return facts_; }

private:
    HostFacts facts_;
};

std::unique_ptr<Host> make_native_host();
/// Of the processor that runs us, also where the system or a virtual machine has switched it off.
bool processor_lacks_avx();

} // namespace cudoctor
