#include <array>

#include "collect/deep/probes.hpp"
#include "collect/probe.hpp"
#include "tables/libraries.hpp"

namespace cudoctor {
namespace {

Version ask_version(const SharedLibrary& library, const Component& component) {
    const Api api(library);
    const char* const name = component.version_function.c_str();
    std::array<int, 3> parts{};
    auto& [first, second, third] = parts;
    switch (component.version_style) {
    case VersionStyle::Result:
        return version_of_number(api.ask(name));
    case VersionStyle::Pointer:
        return api.need(name, &first) ? version_of_number(first) : Version();
    case VersionStyle::CudaPointer:
        return api.need(name, &first) ? Version::from_cuda_number(first) : Version();
    case VersionStyle::TwoPointers:
        return api.need(name, &first, &second) ? Version{first, second} : Version();
    case VersionStyle::Property:
        break;
    }
    return api.need(name, 0, &first) && api.need(name, 1, &second) && api.need(name, 2, &third)
               ? Version{first, second, third}
               : Version();
}

} // namespace

void run_library_probe(const Strings& paths) {
    crash_quietly();
    for (const auto& path : paths) {
        say("step", path);
        const SharedLibrary library(path);
        if (&path != &paths.back()) {
            continue; // If the last library needs this one, its own load will show the failure.
        }
        const Component* const component = component_of(path.substr(path.find_last_of("/\\") + 1));
        if (!library.loaded()) {
            say("failure", library.error());
        } else if (component != nullptr &&
                   library.function<int()>(component->version_function.c_str()) != nullptr) {
            say("version", ask_version(library, *component).text());
        }
    }
    finish_probe();
}

} // namespace cudoctor
