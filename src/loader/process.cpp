#include "loader/process.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>
#include <utility>

#include "base/lists.hpp"
#include "loader/symbols.hpp"

namespace cudoctor {

bool Load::succeeds() const {
    return std::ranges::all_of(steps, [](const Resolution& s) { return s.chosen() != nullptr; });
}

Process::Process(ImageStore& images, std::string program, Strings first_folders)
    : images_(&images), program_(std::move(program)), first_folders_(std::move(first_folders)),
      architecture_(images.host().facts().architecture) {
    if (const auto& header = images.header(program_)) {
        architecture_ = header->architecture;
    }
}

void Process::start() {
    start_up_ = try_load({.name = program_});
    keep(start_up_);
    if (start_up_.modules.empty()) {
        modules_.push_back({.path = program_});
    }
}

Load Process::try_load(const LoadRequest& request) const {
    constexpr int forwarding_limit = 8; // Forwarders can form a loop.
    struct Wanted {
        std::string name;
        std::string requester;
        Strings forwarded;
        int hops = 0;
    };
    Load load;
    // glibc loads breadth first, and the order decides whose search path finds a shared dependency.
    std::deque<Wanted> queue{{request.name, request.caller.empty() ? program_ : request.caller}};
    for (; !queue.empty(); queue.pop_front()) {
        const Wanted& wanted = queue.front();
        if (is_virtual(wanted.name)) {
            continue;
        }
        Resolution& step =
            load.steps.emplace_back(resolve(wanted.name, wanted.requester, request, load));
        step.forwarded = wanted.forwarded;
        if (step.chosen() == nullptr) {
            continue;
        }
        const std::string& path = step.chosen()->place.path;
        if (find_module(path, load) == nullptr) {
            const ImageHeader& header = *images_->header(path);
            load.modules.push_back(module_of(step, header, load.steps.size() > 1));
            for (const auto& import : is_trusted(path) ? Strings() : header.imports) {
                queue.push_back({import, path});
            }
        }
        if (load.steps.size() > 1 && wanted.hops < forwarding_limit && !is_trusted(path)) {
            for (auto& [library, symbols] : forwarded_symbols(*images_, step)) {
                queue.push_back({library, path, std::move(symbols), wanted.hops + 1});
            }
        }
    }
    return load;
}

Strings Process::loaded_paths() const {
    Strings paths;
    for (const auto& module : modules_) {
        paths.push_back(module.path);
    }
    return paths;
}

void Process::keep(const Load& load) { append(modules_, load.modules); }

std::string Process::loaded_path(const std::string& name) const {
    const Module* const module = find_module(name, {});
    return module != nullptr ? module->path : "";
}

Module Process::module_of(const Resolution& resolution, const ImageHeader& header,
                          bool imported) const {
    // A library that dlopen loads inherits no RPATH from the caller.
    Module module{.path = resolution.chosen()->place.path,
                  .loader = imported ? resolution.requester : ""};
    // glibc knows a library by its soname and by the requested name, not by its file name.
    module.names = host().is_windows() ? Strings{host().paths().name(module.path)}
                                       : Strings{resolution.name, header.soname};
    return module;
}

const Module* Process::find_module(const std::string& name_or_path, const Load& pending) const {
    const auto equals = [&](const std::string& other) {
        return host().is_windows() ? equal_ignoring_case(other, name_or_path)
                                   : other == name_or_path;
    };
    for (const auto* modules : {&modules_, &pending.modules}) {
        for (const auto& module : *modules) {
            if (!name_or_path.empty() &&
                (equals(module.path) || std::ranges::any_of(module.names, equals))) {
                return &module;
            }
        }
    }
    return nullptr;
}

Resolution Process::resolve(const std::string& name, const std::string& requester,
                            const LoadRequest& request, const Load& pending) const {
    Resolution resolution{.name = name, .requester = requester};
    if (const Module* const module = find_module(name, pending)) {
        resolution.candidates.push_back({{module->path, SearchRule::AlreadyLoaded}});
        return resolution;
    }
    if (host().paths().name(name) != name) {
        resolution.searched.push_back({host().absolute(name), SearchRule::FullPath});
    } else {
        std::vector<const Module*> chain;
        for (const Module* module = find_module(requester, pending);
             module != nullptr && !contains(chain, module);
             module = find_module(module->loader, pending)) {
            chain.push_back(module);
        }
        std::unordered_set<std::string> seen;
        std::vector<Place> places;
        for (const auto& folder : first_folders_) {
            places.push_back({host().paths().join(folder, name), SearchRule::AddedFolder});
        }
        append(places, places_for(name, chain, request));
        for (auto& place : places) {
            if (seen.insert(host().paths().key(place.path)).second) {
                resolution.searched.push_back(std::move(place));
            }
        }
    }
    examine(resolution);
    if (resolution.chosen() == nullptr && request.last_resort) {
        if (std::string path = request.last_resort(name); !path.empty()) {
            resolution.searched = {{std::move(path), SearchRule::AddedFolder}};
            resolution.candidates.clear();
            examine(resolution);
        }
    }
    return resolution;
}

void Process::examine(Resolution& resolution) const {
    bool ended = false;
    for (const auto& place : resolution.searched) {
        if (host().kind(place.path) == EntryKind::Missing) {
            continue;
        }
        const auto& header = images_->header(place.path);
        Verdict verdict = ended ? Verdict::Shadowed : Verdict::Chosen;
        if (header && header->architecture != architecture_) {
            verdict = Verdict::WrongArchitecture;
        } else if (!header) {
            const bool withheld =
                header.error() == FileError::Denied || header.error() == FileError::ReadFailed;
            verdict = withheld ? Verdict::Unreadable : Verdict::Damaged;
            if (ended) {
                continue;
            }
        }
        resolution.candidates.push_back({place, verdict});
        ended = ended || verdict == Verdict::Chosen || verdict == Verdict::Damaged;
    }
}

} // namespace cudoctor
