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
    std::string name; ///< The name is empty if the system does not provide one.
};

struct Command {
    Strings arguments; ///< The first argument is the program's full path.
    std::chrono::milliseconds time_limit{};
    NamedValues environment;
};

struct CommandResult {
    enum class Ending : std::uint8_t { NotStarted, Exited, Crashed, TimedOut };
    Ending ending = Ending::NotStarted;
    std::uint32_t status = 0; ///< This is the exit status, signal or exception code.
    std::string output;       ///< Holds standard output and error, as far as they were received.
};

/// These facts do not change while the program runs.
struct HostFacts {
    Os os = Os::Linux;
    Architecture architecture = Architecture::Unknown;
    bool lacks_avx = false;
    std::string current_folder;
    std::string own_program;
    std::string windows_folder; ///< The folder is usually C:\Windows.
    Version glibc;
    NamedValues environment;
};

/// Gives read-only access to the machine. Tests replace it with an in-memory mock.
class Host {
public:
    explicit Host(HostFacts facts) : facts_(std::move(facts)) {}
    virtual ~Host() = default;

    /// Follows links.
    virtual EntryKind kind(const std::string& path) const = 0;
    /// Returns the names in a folder, in no particular order.
    virtual FileResult<Strings> list(const std::string& folder) const = 0;
    virtual FileResult<std::unique_ptr<File>> open(const std::string& path) const = 0;
    /// Resolves all links. Returns `path` unchanged if that fails.
    virtual std::string real_path(const std::string& path) const = 0;
    /// Lists the graphics cards on the PCI bus, with or without a driver.
    virtual std::vector<PciDevice> display_adapters() const = 0;
    /// Returns the program names of the parent process, its parent, and so on.
    virtual Strings ancestor_processes() const = 0;
    virtual CommandResult run(const Command& command) const = 0;

    /// Returns the folders that do not answer in time. From then on their whole mount or share
    /// reads as absent, so call this before reading a folder that a variable names.
    virtual Strings unresponsive_folders(const Strings& /*folders*/) const { return {}; }

    /// On Linux only, returns a short file of /proc or /sys, trimmed, or "" if it is absent.
    virtual std::string kernel_text(const std::string& /*path*/) const { return {}; }

    // Only Windows has these. A key starts with HKLM\ or HKCU\. Numbers read as decimal text, and
    // lists as lines.
    virtual NamedValues registry_values(const std::string& /*key*/) const { return {}; }
    virtual Strings registry_subkeys(const std::string& /*key*/) const { return {}; }
    /// Returns the program behind an app execution alias, or "" if `path` is not an alias.
    virtual std::string alias_target(const std::string& /*path*/) const { return {}; }
    /// Decodes bytes in the system's code page, as an older Python does.
    virtual std::string from_system_code_page(const std::string& bytes) const { return bytes; }

    const HostFacts& facts() const { return facts_; }
    bool is_windows() const { return facts_.os == Os::Windows; }
    Paths paths() const { return Paths(facts_.os); }
    std::string absolute(std::string_view path) const;
    std::string system32() const;

    std::optional<std::string> variable(std::string_view name) const;
    std::string variable_text(std::string_view name) const { return variable(name).value_or(""); }
    /// Returns this process's environment with one variable set, or removed if `value` is nullopt.
    NamedValues environment_with(std::string_view name, std::optional<std::string> value) const;
    std::string registry_value(const std::string& key, std::string_view name) const;

    bool is_file(const std::string& path) const { return kind(path) == EntryKind::File; }
    bool is_folder(const std::string& path) const { return kind(path) == EntryKind::Folder; }
    /// Returns PATH's entries as written, after probing them so that reading one cannot hang.
    Strings search_path() const;
    /// Returns the path of the first file of this name in a folder of PATH, or an empty string.
    std::string find_on_path(std::string_view name) const;
    /// Returns the sorted full paths of the entries named `prefix`*`suffix`, or none on an error.
    Strings entries(const std::string& folder, std::string_view prefix = {},
                    std::string_view suffix = {}) const;
    /// Reads a whole file of at most 16 MiB.
    FileResult<std::string> read_bytes(const std::string& path) const;
    /// Reads a whole file of at most 16 MiB, and converts it from its encoding to UTF-8.
    FileResult<std::string> read_text(const std::string& path) const;
    /// Reads a file that holds this machine's paths, in the code page that cmd, pip and Python use
    /// for what is not Unicode. Detection would misread one short Chinese name in four.
    FileResult<std::string> read_local_text(const std::string& path) const;

protected:
    HostFacts& mutable_facts() { return facts_; }

private:
    HostFacts facts_;
};

std::unique_ptr<Host> make_native_host();
/// True if this processor has no AVX, or if the system or a virtual machine has disabled it.
bool processor_lacks_avx();

} // namespace cudoctor
