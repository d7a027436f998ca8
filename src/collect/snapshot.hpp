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

/// What a native program opens at run time, beyond what cuDNN and Paddle are known to.
struct RunTimeLoads {
    Strings libraries;     ///< Names or paths.
    bool tensorrt = false; ///< Paddle is asked to use it.
    /// Reads each file for the names of libraries, which takes seconds.
    bool by_names_in_files = false;
};

struct CollectOptions {
    /// An interpreter, an environment's folder, a program or a library; empty for the active
    /// Python.
    std::string target;
    std::chrono::seconds driver_time_limit{15};
    /// Copies of the options share these, so one request asks the driver once.
    std::shared_ptr<DriverAnswers> driver_answers = std::make_shared<DriverAnswers>();
    /// Leaves the driver alone, and looks closer at the libraries.
    bool libraries_only = false;
    /// A native program's GPU code is read only if nothing else tells its CUDA.
    bool spares_gpu_code = false;
    /// A library that the target is to ask for by name, unless it loads it anyway.
    std::string library;
    /// As though the environment's start-up hook loaded nothing.
    bool without_preloads = false;
    /// A target that is an environment's folder is seen as its activation scripts leave it.
    bool activates = true;
    std::optional<Shell> shell; ///< The shell whose scripts count, if not the one that runs us.
    RunTimeLoads run_time;
    Strings first_folders; ///< For a native program, searched before the loader's own.
};

/// Looks at the machine. Fails only if the target is nothing that can be checked.
Result<Snapshot> collect(const Host& host, const CollectOptions& options);

/// `host` with the variables that the survey which made `snapshot` has worked in.
std::unique_ptr<Host> host_as_collected(const Host& host, const Snapshot& snapshot);

} // namespace cudoctor
