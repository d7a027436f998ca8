#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

struct Quote {
    std::int64_t line = 0; ///< The number is 0 for text outside the log, such as an exit status.
    std::string text;
};

struct Frame {
    std::string path;
    std::string module;  ///< This dotted name is set if the file belongs to an installed package.
    std::string project; ///< This folder is set if the file belongs to a well-known application.
    bool is_import = false; ///< True if the module's top level was running.

    /// True if the user has probably written this code.
    bool is_users() const { return module.empty() && project.empty(); }
};

/// Holds what the lines around a message say about where it arose.
struct Traceback {
    std::string exception; ///< The class is empty if the message is no exception or warning.
    std::string message;   ///< This is the whole line, with the lines that continue it.
    /// The outermost frame comes first. Those of the standard library are left out.
    std::vector<Frame> frames;
    std::string source;          ///< The innermost frame ran this code, if the log shows it.
    std::string named_module;    ///< The message names a file of this installed module.
    std::string framework;       ///< The lines before the message mention this framework's id last.
    std::int64_t chain_line = 0; ///< The first traceback of the exception's chain starts here.
    bool is_frozen = false;      ///< True if PyInstaller has packed the program.
    bool is_build = false;       ///< True if pip or uv was building a package.
    bool is_isolated = false;    ///< True if that build ran in a temporary environment.
    std::string built_package;
};

/// A step of a symptom's advice. data/logs/common.toml explains the fields.
struct AdviceStep {
    Message text;
    Strings install;
    Strings options;
    Strings uninstall;
    Strings run;
    std::optional<Os> os;
    bool alternative = false;
    bool is_for_build = false;
};

/// Names the rule that reads a general message with its traceback, to find the package at fault.
enum class TracebackRule : std::uint8_t {
    None,
    Module,
    Name,
    Call,
    Extension,
    Requirement,
    Request,
    Import
};
constexpr auto names_of(TracebackRule /*tag*/) {
    return enum_names("none", "module", "name", "call", "extension", "requirement", "request",
                      "import");
}

/// A symptom is a log message that matches a signature in data/logs/.
struct Symptom {
    std::string id;
    Code code = Code::HarmlessMessage;
    Severity severity = Severity::Error;
    std::string library; ///< The message names this library, if any.
    std::string package; ///< This package is at fault, if the signature alone shows that.
    Message message;
    std::vector<AdviceStep> advice; ///< The list is empty if the rules must supply the fix.
    std::vector<Code> follows;      ///< Any of these causes would explain the symptom.
    bool either_age = false;        ///< True if the GPU could be either too old or too new.
    bool is_survivable = false;     ///< True if programs may print it and then work.
    bool is_general = false;        ///< True if a more particular symptom of its chain outranks it.
    TracebackRule rule = TracebackRule::None;
    Quote quote;
    Traceback traceback;
};

/// A status is an error code of an NVIDIA library or of Windows.
struct StatusCode {
    std::string family;
    std::int64_t number = 0;
    std::string name;

    bool operator==(const StatusCode& other) const = default;
};

struct FactSource {
    enum class Topic : std::uint8_t { Gpu, Driver, Build, Toolkit, Package };
    Topic topic = Topic::Gpu;
    std::string package;
    Quote quote;
};

struct CommandEnding {
    std::int64_t status = 0;
    bool by_signal = false;
};

struct GpuMention {
    std::string pattern; ///< The pattern identifies the tool, as each numbers the GPUs differently.
    std::string number;  ///< The number is empty if the log gives none.
    std::string name;
    Version capability;
    Quote quote;
};

struct LogReading {
    Snapshot facts;
    bool os_known = false; ///< If this is false, the OS in `facts` is only a default.
    Version cudnn;
    std::vector<FactSource> sources;
    std::vector<GpuMention> gpu_mentions; ///< A later mention of a GPU replaces an earlier one.
    std::vector<Symptom> symptoms;        ///< The more specific symptoms come first.
    std::vector<StatusCode> statuses;
    /// The log's Python is one of these programs, the likeliest first. The list may be empty.
    Strings interpreters;
    bool uses_uv = false;
    bool went_on = false; ///< True if the log ends with a sign of work that succeeded.
    bool empty = true;
    bool lost_text = false; ///< True if some bytes of the log could not be decoded.
    std::optional<CommandEnding> ending;
};

} // namespace cudoctor
