#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "base/message.hpp"
#include "base/result.hpp"
#include "collect/machine/driver.hpp"
#include "model/snapshot.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Lists what a native program opens at run time, beyond the known loads of cuDNN and Paddle.
struct RunTimeLoads {
    Strings libraries;     ///< Each entry is a name or a path.
    bool tensorrt = false; ///< True if the program asks Paddle to use TensorRT.
    /// True if each loaded file is scanned for the names of libraries, which takes seconds.
    bool by_names_in_files = false;
};

struct CollectOptions {
    /// The target is an interpreter, environment, program or library. "" means the active Python.
    std::string target;
    std::chrono::seconds driver_time_limit{}; ///< If this is zero, the number of GPUs decides.
    /// Copies of the options share these answers, so one request asks the driver only once.
    std::shared_ptr<DriverAnswers> driver_answers = std::make_shared<DriverAnswers>();
    bool asks_driver = true; ///< False if the caller will assume another machine.
    /// True if the driver is not asked, and the libraries are examined more thoroughly.
    bool libraries_only = false;
    /// True if a native program's GPU code is read only when nothing else reveals its CUDA.
    bool spares_gpu_code = false;
    /// The target asks for this library by name, unless it loads the library anyway.
    std::string library;
    /// True if the preloads of the environment's start-up hook are ignored.
    bool without_preloads = false;
    /// True if the activation scripts are applied when the target is an environment's folder.
    bool activates = true;
    std::optional<Shell> shell; ///< This overrides the detected shell, whose scripts are applied.
    Strings modules; ///< The imports of these modules are followed too, as a program's would be.
    RunTimeLoads run_time;
    Strings first_folders; ///< A native program searches these before the loader's folders.
};

/// Collects a snapshot of the machine. Fails only if the target cannot be checked.
Result<Snapshot> collect(const Host& host, const CollectOptions& options);

/// Returns `host` with the environment variables that `snapshot` was collected with.
std::unique_ptr<Host> host_as_collected(const Host& host, const Snapshot& snapshot);

} // namespace cudoctor
