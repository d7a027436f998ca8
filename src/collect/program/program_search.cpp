#include "collect/program/program_search.hpp"

#include "base/lists.hpp"
#include "collect/machine/compilers.hpp"

namespace cudoctor {

bool names_program(const Host& host, const std::string& name) {
    const std::string plain = lower(name);
    if (!host.is_windows()) {
        return !has_text(name, ".so") && !name.starts_with("lib");
    }
    // Windows adds ".dll" to a bare name too.
    return plain.ends_with(".exe") || plain == "nvcc" ||
           (component_of(name + ".dll") == nullptr && !host.find_on_path(name + ".exe").empty());
}

Consumer search_program(Collector& collector, const Snapshot& snapshot, std::string name) {
    const Host& host = collector.host();
    const Paths paths = host.paths();
    name += host.is_windows() && !lower(name).ends_with(".exe") ? ".exe" : "";
    const Consumer* const builder = find_first(snapshot.consumers, [&](const Consumer& consumer) {
        return consumer.profile().compiles_extensions && before(lower(name), ".") == "nvcc";
    });
    Consumer starter = builder != nullptr ? *builder : Consumer();
    LibraryUse use{.name = name, .by_name = true};
    Strings seen;
    for (const auto& [path, rule] :
         builder != nullptr ? toolkit_places(host, snapshot, name) : places_on_path(host, name)) {
        use.searched.push_back({paths.parent(path), rule});
        const std::string real = host.real_path(path);
        if (!host.is_file(path) || paths.is_among(real, seen)) {
            continue;
        }
        seen.push_back(real);
        const Toolkit* const toolkit = find_first(snapshot.toolkits, [&](const Toolkit& one) {
            return paths.same(paths.parent(real), paths.join(one.folder, "bin"));
        });
        use.copies.push_back(
            {{.path = path, .cuda = toolkit != nullptr ? toolkit->version : Version()},
             rule,
             use.copies.empty() ? Verdict::Chosen : Verdict::Shadowed});
    }
    starter.libraries = {std::move(use)};
    return starter;
}

} // namespace cudoctor
