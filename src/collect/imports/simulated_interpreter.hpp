#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "collect/imports/installation.hpp"
#include "collect/program/load_recorder.hpp"
#include "loader/windows_process.hpp"

namespace cudoctor {

/// Simulates one run of an interpreter. A conda environment is treated as activated.
class SimulatedInterpreter {
public:
    SimulatedInterpreter(Collector& collector, const Python& python,
                         const Installations& installations);

    // These simulate the user's program. Each does nothing if the framework is not installed.
    void import_framework(const std::string& id);
    void preload(const std::string& id);
    void use_gpu(const std::string& id);
    const std::vector<LibraryUse>& libraries_of(const std::string& id) { return uses_[id]; }
    /// Ends the simulation.
    std::unique_ptr<Process> take_process() { return std::move(process_); }

    // An `Installation` uses the members below to simulate its loads.
    Collector& collector() const { return *collector_; }
    const Host& host() const { return collector_->host(); }
    const Python& python() const { return *python_; }
    /// Returns a variable's value after the start-up hook has run.
    std::optional<std::string> variable(std::string_view name) const;
    /// Returns the library folders of NVIDIA's wheels on the whole import path.
    Strings wheel_folders() const;
    Process& process() const { return *process_; }
    /// This may be called only if the host is Windows.
    WindowsProcess& windows() const { return dynamic_cast<WindowsProcess&>(*process_); }
    /// Returns a recorder for the framework that is being simulated.
    LoadRecorder recorder() { return {*collector_, *process_, uses_[current_]}; }

    /// Returns the request that `ctypes.CDLL(name)` makes.
    LoadRequest ctypes_request(const std::string& name) const;
    /// Imports an extension module, unless `path` is empty.
    void load_extension(const std::string& path, Feature feature = Feature::Import);
    /// Opens by their bare names the libraries that data/frameworks.toml lists for the framework.
    void load_named(const Consumer& consumer, const std::string& caller);
    /// Simulates the start-up of PyTorch and Paddle 3 on Windows. It registers `folders`, loads
    /// each DLL by its path, and after a failure tries again with `folders` on PATH.
    void preload_dlls(const Strings& folders, const Strings& dlls);
    /// For each of `name_starts`, preloads the first matching library in NVIDIA's wheels. If
    /// `cuda` is known, each product's own folder comes before the one that this CUDA's wheels
    /// share, as in PyTorch. So a wheel that is left from CUDA 12 wins over that for CUDA 13.
    void preload_from_wheels(const Strings& name_starts, Feature feature, const Version& cuda = {});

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

/// Returns the interpreter's process before any import.
std::unique_ptr<Process> start_python(Collector& collector, const Python& python);

/// Returns the folders that `conda activate` would still have to put in front of PATH on Windows.
Strings folders_to_activate(const Host& host, const Python& python);
/// Returns the file name that this build uses for an NVIDIA library, or "" if that is unknown.
std::string versioned_name(const Consumer& consumer, const std::string& stem, Os os);
/// Returns the quoted words in Python source that hold `part` and no space, each once, in order.
Strings quoted_words(std::string_view source, std::string_view part);

} // namespace cudoctor
