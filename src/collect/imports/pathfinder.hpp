#pragma once

#include <string>

#include "collect/imports/simulated_interpreter.hpp"

namespace cudoctor {

/// Loads a toolkit library as NVIDIA's cuda-pathfinder does, which takes the first copy of any CUDA
/// from 12 on. `cuda` is used only to name the library if no copy is found.
void load_with_pathfinder(SimulatedInterpreter& interpreter, const std::string& stem,
                          const Version& cuda, Feature feature);
/// Loads a file by its path, after the pathfinder has loaded the NVIDIA libraries that it imports.
void load_after_its_imports(SimulatedInterpreter& interpreter, const std::string& path,
                            Feature feature);

} // namespace cudoctor
