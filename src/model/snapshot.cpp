#include "model/snapshot.hpp"

#include <fmt/format.h>

#include "base/lists.hpp"

namespace cudoctor {

const Variable* System::variable(std::string_view name) const {
    return find_first(variables, [&](const Variable& variable) {
        return os == Os::Windows ? equal_ignoring_case(variable.name, name) : variable.name == name;
    });
}

std::string System::name_of_visible_gpu(std::size_t number) const {
    const Variable* const list = variable(visible_devices);
    const Strings entries = list != nullptr ? split(list->value, ',') : Strings();
    return number < entries.size() ? std::string(trim(entries[number])) : std::to_string(number);
}

Strings System::library_path() const {
    const Variable* const list = variable(library_path_name());
    return list != nullptr ? Paths(os).split_list(list->value) : Strings();
}

std::string Adapter::pci_id() const { return fmt::format("{:04x}:{:04x}", vendor, device); }

std::vector<const Gpu*> Machine::gpus_in_use() const {
    const bool any_visible = std::ranges::any_of(gpus, &Gpu::visible);
    std::vector<const Gpu*> used;
    for (const auto& gpu : gpus) {
        if (gpu.visible || !any_visible) {
            used.push_back(&gpu);
        }
    }
    return used;
}

const Package* Python::package(std::string_view name) const {
    return find_first(packages, [&](const Package& package) { return package.name == name; });
}

std::set<std::string> Python::required_packages() const {
    std::set<std::string> names;
    for (const auto& package : packages) {
        for (const auto& dependency : package.dependencies) {
            if (dependency.package != package.name) {
                names.insert(dependency.package);
            }
        }
    }
    return names;
}

const LibraryCopy* LibraryUse::find(Verdict verdict) const {
    return find_first(copies, [&](const LibraryCopy& copy) { return copy.verdict == verdict; });
}

const Dependency* Consumer::dependency_for(const Component& component) const {
    return find_first(dependencies, [&](const Dependency& dependency) {
        return component_of_package(dependency.package) == &component;
    });
}

const LibraryUse* Consumer::library(const std::string& name, const Paths& paths) const {
    return find_first(libraries, [&](const LibraryUse& use) { return paths.same(use.name, name); });
}

std::vector<const LibraryUse*> Consumer::brought_by(const LibraryUse& use,
                                                    const Paths& paths) const {
    std::vector<const LibraryUse*> brought;
    Strings loaders;
    // A library is recorded after the library that requests it, so one pass is enough.
    for (const auto& other : libraries) {
        const bool asked = &other != &use && contains(loaders, paths.key(other.needed_by));
        if (asked) {
            brought.push_back(&other);
        }
        if ((asked || &other == &use) && other.chosen() != nullptr) {
            loaders.push_back(paths.key(other.chosen()->file.path));
        }
    }
    return brought;
}

const LibraryUse* find_main_cudnn(const std::vector<LibraryUse>& libraries, const Version& wanted) {
    return find_first(libraries, [&](const LibraryUse& use) {
        const LibraryName name = LibraryName::parse(use.name);
        return name.stem == "cudnn" && use.chosen() != nullptr && use.feature != Feature::Unused &&
               (!name.number.known() || !wanted.known() || name.number.major() == wanted.major());
    });
}

const LibraryUse* Consumer::main_cudnn() const { return find_main_cudnn(libraries, cudnn); }

Consumer Consumer::under(const ImportOrderVariant& variant) const {
    Consumer changed = *this;
    changed.libraries = variant.libraries;
    changed.variants.clear();
    changed.library_code.clear();
    return changed;
}

const Consumer* Environment::consumer_of_package(std::string_view package) const {
    return find_first(consumers, [&](const Consumer& one) { return one.package == package; });
}

const Consumer* Environment::consumer(std::string_view id) const {
    const auto has_id = [&](const Consumer& consumer) { return consumer.id == id; };
    const Consumer* const found = find_first(consumers, has_id);
    return found != nullptr ? found : find_first(extensions, has_id);
}

bool Snapshot::wants_gpu(const Consumer& consumer) const {
    const bool no_gpu = gpus.empty() && driver.cuda.outcome != ProbeOutcome::NotAsked;
    return consumer.device == Device::Cuda && !(no_gpu && consumer.profile().serves_cpu_too);
}

bool Snapshot::has_cuda_build() const {
    return std::ranges::any_of(consumers, [&](const Consumer& f) { return wants_gpu(f); });
}

std::vector<InstalledLibrary> Snapshot::cudnn_installs() const {
    std::vector<InstalledLibrary> installs;
    Strings seen;
    for (const auto& library : libraries) {
        const LibraryName name = LibraryName::parse(paths().name(library.file.path));
        std::string key =
            paths().join(paths().parent(library.file.path), name.number.first(1).text());
        if (name.stem == "cudnn" && name.number.known() && !contains(seen, key)) {
            seen.push_back(std::move(key));
            installs.push_back(library);
        }
    }
    return installs;
}

const Toolkit* Snapshot::toolkit_holding(const std::string& path) const {
    return find_first(toolkits, [&](const Toolkit& toolkit) {
        // A distribution's toolkit is /usr, which holds everything else too.
        return toolkit.origin != Origin::Conda && toolkit.origin != Origin::Wheel &&
               toolkit.folder != "/usr" && paths().is_within(path, toolkit.folder);
    });
}

} // namespace cudoctor
