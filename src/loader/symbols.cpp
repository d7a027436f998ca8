#include "loader/symbols.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "tables/libraries.hpp"

namespace cudoctor {
namespace {

Strings wanted_symbols(const ImageStore& images, const Resolution& step) {
    if (!step.forwarded.empty()) {
        return step.forwarded;
    }
    const auto importer = images.open(step.requester);
    return importer ? (*importer)->symbols_from(step.name).value_or({}) : Strings();
}

Strings missing_versions(ImageStore& images, const Resolution& step, const std::string& provider) {
    const auto& importer = images.header(step.requester);
    const auto& exporter = images.header(provider);
    Strings missing;
    // The loader only warns about a library that defines no versions at all.
    if (importer && exporter && !exporter->versions_defined.empty()) {
        for (const auto& need : importer->versions_needed) {
            if (need.library == step.name && !need.weak &&
                !contains(exporter->versions_defined, need.version)) {
                missing.push_back(need.version);
            }
        }
    }
    return missing;
}

} // namespace

Strings missing_exports(ImageStore& images, const Resolution& step, const std::string& provider) {
    Strings versions = missing_versions(images, step, provider);
    if (!versions.empty() || (!images.host().is_windows() && component_of(step.name) == nullptr)) {
        return versions;
    }
    const auto exporter = images.open(provider);
    return exporter ? (*exporter)->lacks(wanted_symbols(images, step)).value_or({}) : Strings();
}

std::map<std::string, Strings> forwarded_symbols(ImageStore& images, const Resolution& step) {
    std::map<std::string, Strings> targets;
    const std::string& path = step.chosen()->place.path;
    const auto& header = images.header(path);
    if (!header || !header->has_forwarders) {
        return targets;
    }
    const auto exporter = images.open(path);
    for (const auto& target :
         exporter ? (*exporter)->forwards(wanted_symbols(images, step)).value_or({}) : Strings()) {
        if (const auto dot = target.rfind('.'); dot != std::string::npos) {
            const std::string library = target.substr(0, dot);
            targets[has_text(library, ".") ? library : library + ".dll"].push_back(
                target.substr(dot + 1));
        }
    }
    return targets;
}

SymbolScope::SymbolScope(const ImageStore& images, const Strings& paths) {
    for (const auto& path : paths) {
        if (auto image = images.open(path)) {
            images_.emplace(path, std::move(*image));
        }
    }
}

Strings SymbolScope::undefined_in(const std::string& path) {
    const auto own = images_.find(path);
    return lacks(own != images_.end() ? own->second->symbols_from("").value_or({}) : Strings());
}

Strings SymbolScope::lacks(Strings symbols) {
    for (const auto& [other, image] : images_) {
        symbols = image->lacks(std::move(symbols)).value_or({});
    }
    std::ranges::sort(symbols);
    return symbols;
}

} // namespace cudoctor
