#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "collect/imports/installation.hpp"
#include "collect/program/load_recorder.hpp"
#include "loader/windows_process.hpp"

namespace cudoctor {

/// One run of an interpreter, played on a model of its process. A conda environment counts as
/// activated.
class SimulatedInterpreter {
public:
    SimulatedInterpreter(Collector& collector, const Python& python,
                         const Installations& installations);

    // What the program does. Each does nothing if the framework is not installed.
    void import_framework(const std::string& id);
    void preload(const std::string& id);
    void use_gpu(const std::string& id);
    /// What a framework has loaded so far.
    const std::vector<LibraryUse>& libraries_of(const std::string& id) { return uses_[id]; }

    // What a framework's part is played with.
    Collector& collector() const { return *collector_; }
    const Host& host() const { return collector_->host(); }
    const Python& python() const { return *python_; }
    /// As the interpreter has it once it has started.
    std::optional<std::string> variable(std::string_view name) const;
    Process& process() const { return *process_; }
    /// On Windows only.
    WindowsProcess& windows() const { return dynamic_cast<WindowsProcess&>(*process_); }
    /// Records for the framework whose part is being played.
    LoadRecorder recorder() { return {*collector_, *process_, uses_[current_]}; }

    /// `ctypes.CDLL(name)`.
    LoadRequest ctypes_request(const std::string& name) const;
    /// Imports an extension module, unless `path` is empty.
    void load_extension(const std::string& path, Feature feature = Feature::Import);
    /// Opens by their bare names the libraries that data/frameworks.toml lists for the framework.
    void load_named(const Consumer& consumer, const std::string& caller);
    /// The start-up that PyTorch and Paddle 3 share on Windows: register `folders`, then load each
    /// DLL by its path, and on failure once more with `folders` on PATH.
    void preload_dlls(const Strings& folders, const Strings& dlls);
    /// For each of `name_starts`, preloads the first such library among NVIDIA's wheels.
    void preload_from_wheels(const Strings& name_starts, Feature feature);

private:
    void prepare_import(const Consumer& consumer);
    void simulate(const std::string& id, void (Installation::*part)(SimulatedInterpreter&) const,
                  bool only_for_cuda);

    Collector* collector_;
    const Python* python_;
    const Installations* installations_;
    std::unique_ptr<Process> process_;
    std::map<std::string, std::vector<LibraryUse>> uses_;
    std::vector<std::string> imported_;
    std::string current_ = native_id;
};

/// What `conda activate` puts in front of PATH on Windows; nothing if it has, or this is not conda.
Strings folders_to_activate(const Host& host, const Python& python);
/// The name that the framework's build gives one of NVIDIA's libraries; empty if that is unknown.
std::string versioned_name(const Consumer& consumer, const std::string& stem, Os os);
/// The quoted words in Python source that hold `part` and no space, each once and in order.
Strings quoted_words(std::string_view source, std::string_view part);

} // namespace cudoctor
