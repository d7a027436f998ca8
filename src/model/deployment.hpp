#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/inspection.hpp"
#include "model/requirements.hpp"
#include "templates/project/src/settings.hpp"

// A generated project and a bundle, as their files describe them.
namespace cudoctor {

constexpr const char* manifest_name = "cudoctor-bundle.json";
constexpr const char* settings_name = "settings.ini";
constexpr const char* sdk_note_name = "paddle-sdk.txt";

struct BundledFile {
    /// A site may edit settings, so their hash says nothing.
    enum class Role : std::uint8_t { Program, Library, Data, Settings };
    std::string path; ///< Within the bundle, with forward slashes.
    Role role = Role::Data;
    std::uint64_t size = 0;
    std::string sha256;
    std::string link; ///< The file beside it, if it is only another name for that.
};
constexpr auto names_of(BundledFile::Role /*tag*/) {
    return enum_names("program", "library", "data", "settings");
}

struct BundleManifest {
    std::string made_by;
    std::string start;      ///< What a person runs.
    std::string program;    ///< On Linux, what that script runs.
    Requirements needs;     ///< Its system and its ranges are always known.
    Strings site_libraries; ///< The system's and the driver's.
    std::vector<BundledFile> files;
};

struct BundleFault {
    BundledFile file;
    std::optional<FileError> error; ///< None if it is there, with other content.
    bool lacks_execute_bit = false; ///< True if the content is right, and the file cannot be run.
};

/// A settings.ini, and what it names.
struct ProjectSettings {
    std::string path;
    std::optional<app::SettingsError> error; ///< Then all that follows is empty.
    app::Settings values;
    InspectedModel model;
    std::int64_t calibration_batches = 0;
};

struct Deployment {
    std::string folder;
    std::optional<ProjectSettings> settings;
    BuildFacts paddle;
    std::optional<Requirements> needs; ///< A project without its SDK has none.

    // A project.
    std::string sdk_path;
    std::optional<InspectedFile> sdk; ///< None if that path holds none.

    // A bundle.
    std::optional<BundleManifest> manifest;
    std::vector<BundleFault> faults;

    /// Null if there are no settings, or they cannot be read.
    const app::Settings* values() const {
        return settings && !settings->error ? &settings->values : nullptr;
    }
};

/// What a site can expect of the program.
enum class RunsOn : std::uint8_t { Gpu, Cpu, Fails };
constexpr auto names_of(RunsOn /*tag*/) { return enum_names("gpu", "cpu", "fails"); }

struct SiteVerdict {
    Findings findings;
    RunsOn runs_on = RunsOn::Fails;
};

} // namespace cudoctor
