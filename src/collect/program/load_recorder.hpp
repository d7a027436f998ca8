#pragma once

#include <string>
#include <vector>

#include "collect/collector.hpp"
#include "loader/process.hpp"

namespace cudoctor {

/// Simulates a framework's loads on a model of its process, and records each library.
class LoadRecorder {
public:
    LoadRecorder(Collector& collector, Process& process, std::vector<LibraryUse>& uses)
        : collector_(&collector), process_(&process), uses_(&uses) {}

    /// Tries the requests in turn until one succeeds. If none does, the first request that found a
    /// file is treated as loaded, so that one check reports everything that is missing. The library
    /// is recorded under `name` if no request finds a file.
    void load_first(const std::vector<LoadRequest>& requests, const std::string& name,
                    Feature feature);
    void load(const LoadRequest& request, Feature feature);
    /// Simulates a load whose failure the framework ignores.
    void preload(const LoadRequest& request, Feature feature);
    /// Works like `preload`, but a missing driver does not count as a failure.
    void load_if_found(const LoadRequest& request, Feature feature);
    /// Records the program and its imports, which are in the process already.
    void record_start_up();
    /// Records a load without adding its modules to the process.
    void record_attempt(const Load& load);
    /// Simulates what the libraries open later: cuDNN's parts and delay imports. Call it after the
    /// framework's own loads. `cudnn` is the version that the framework was built with.
    void load_on_demand(const Version& cudnn, Feature cudnn_feature = Feature::Gpu);

private:
    LibraryUse& record(const Resolution& step, Feature feature, bool by_name);
    void record_winner(const std::vector<Load>& loads, const std::string& name, Feature feature);
    void record_imports(const Load& load, Feature feature);
    Strings missing_symbols(const Resolution& step, const std::string& provider);
    void check_cpp_runtime(const Resolution& step, LibraryUse& use);
    void check_undefined_symbols(const Load& load);
    void load_cudnn_parts(const Version& wanted, Feature feature);
    void load_delay_imports();
    void load_cublas_for(const std::string& cudnn_core, const Strings& stems, Feature feature);

    Collector* collector_;
    Process* process_;
    std::vector<LibraryUse>* uses_;
};

} // namespace cudoctor
