#pragma once

#include <string>

#include "collect/imports/simulated_interpreter.hpp"

namespace cudoctor {

/// Loads a library of the toolkit as NVIDIA's cuda-pathfinder does, which takes the first copy of
/// any CUDA from 12 on. `cuda` only names the library if there is none.
void load_with_pathfinder(SimulatedInterpreter& interpreter, const std::string& stem,
                          const Version& cuda, Feature feature);
/// Loads a file by its path, after having the pathfinder find those of NVIDIA's that it imports.
void load_after_its_imports(SimulatedInterpreter& interpreter, const std::string& path,
                            Feature feature);

} // namespace cudoctor
