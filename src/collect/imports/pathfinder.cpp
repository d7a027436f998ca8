// This search follows cuda/pathfinder/_dynamic_libs of cuda-pathfinder 1.10.
#include "collect/imports/pathfinder.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

/// The order is: loaded libraries, NVIDIA's wheels, conda, the loader, then CUDA_PATH or CUDA_HOME.
std::vector<LoadRequest> attempts(const SimulatedInterpreter& interpreter, const Strings& names) {
    const Host& host = interpreter.host();
    const Paths paths = host.paths();
    const Python& python = interpreter.python();
    std::vector<LoadRequest> requests;
    const auto look_in = [&](const std::string& folder, bool even_if_absent) {
        for (const auto& name : names) {
            if (const std::string path = paths.join(folder, name);
                even_if_absent || host.is_file(path)) {
                requests.push_back(
                    {.name = path, .search = folder.empty() ? 0 : dll_search::modern_python});
            }
        }
    };
    const auto look_under = [&](const std::string& root) {
        for (const auto& inner :
             host.is_windows() ? Strings{"bin/x64", "bin"} : Strings{"lib64", "lib"}) {
            if (!root.empty()) {
                look_in(paths.join(root, inner), true);
            }
        }
    };
    for (const auto& name : names) {
        if (!interpreter.process().loaded_path(name).empty()) {
            return {{.name = name}};
        }
    }
    Strings wheels = interpreter.wheel_folders();
    std::ranges::stable_partition(
        wheels, [](const std::string& folder) { return has_text(folder, "cu13"); });
    for (const auto& folder : wheels) {
        look_in(folder, false);
    }
    const std::string conda =
        python.kind == PythonKind::Conda ? python.prefix : host.variable_text("CONDA_PREFIX");
    look_under(host.is_windows() && !conda.empty() ? paths.join(conda, "Library") : conda);
    look_in("", true);
    look_under(
        interpreter.variable("CUDA_PATH").value_or(interpreter.variable("CUDA_HOME").value_or("")));
    return requests;
}

void load_first_of(SimulatedInterpreter& interpreter, const Strings& names,
                   const std::string& wanted, Feature feature, int depth);

void load_imports(SimulatedInterpreter& interpreter, const std::string& path, Feature feature,
                  int depth) {
    constexpr int depth_limit = 4; // Damaged files can import each other.
    for (const auto& import :
         depth < depth_limit ? interpreter.collector().describe(path).imports : Strings()) {
        if (!component_of(import)->package.empty()) {
            load_first_of(interpreter, {import}, import, feature, depth + 1);
        }
    }
}

void load_first_of(SimulatedInterpreter& interpreter, const Strings& names,
                   const std::string& wanted, Feature feature, int depth) {
    const std::vector<LoadRequest> requests = attempts(interpreter, names);
    for (const auto& request : requests) {
        const Load load = interpreter.process().try_load(request);
        if (const Candidate* const found = load.steps.front().chosen()) {
            load_imports(interpreter, found->place.path, feature, depth);
            break;
        }
    }
    interpreter.recorder().load_first(requests, wanted, feature);
}

} // namespace

void load_with_pathfinder(SimulatedInterpreter& interpreter, const std::string& stem,
                          const Version& cuda, Feature feature) {
    constexpr int oldest_cuda = 12;
    const Os os = interpreter.host().facts().os;
    Strings names;
    for (int major = oldest_cuda; !library_file_for_cuda(stem, {major}, os).empty(); ++major) {
        add_once(names, library_file_for_cuda(stem, {major}, os));
    }
    std::ranges::reverse(names);
    if (const std::string wanted = library_file_for_cuda(stem, cuda, os); !wanted.empty()) {
        load_first_of(interpreter, names, wanted, feature, 0);
    }
}

void load_after_its_imports(SimulatedInterpreter& interpreter, const std::string& path,
                            Feature feature) {
    load_imports(interpreter, path, feature, 0);
    interpreter.recorder().load(interpreter.ctypes_request(path), feature);
}

} // namespace cudoctor
