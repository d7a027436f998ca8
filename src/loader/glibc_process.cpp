#include "loader/glibc_process.hpp"

#include "base/lists.hpp"

namespace cudoctor {
namespace {

/// The default folders are compiled into the loader, so they are inferred from the system's layout.
Strings default_folders_of(const Host& host, Architecture architecture) {
    const std::string triplet =
        architecture == Architecture::Arm64 ? "aarch64-linux-gnu" : "x86_64-linux-gnu";
    if (host.is_folder("/usr/lib/" + triplet) || host.is_folder("/lib/" + triplet)) {
        return {"/lib/" + triplet, "/usr/lib/" + triplet, "/lib", "/usr/lib"};
    }
    return {"/lib64", "/usr/lib64"};
}

} // namespace

std::vector<CachedLibrary> read_host_ld_cache(const Host& host) {
    auto file = host.open("/etc/ld.so.cache");
    return file ? read_ld_cache(std::move(*file)).value_or({}) : std::vector<CachedLibrary>();
}

GlibcProcess::GlibcProcess(ImageStore& images, const std::string& program, Strings first_folders)
    : Process(images, images.host().real_path(program), std::move(first_folders)),
      default_folders_(default_folders_of(host(), architecture())),
      library_path_(
          expand(replace_all(host().variable_text("LD_LIBRARY_PATH"), ";", ":"), this->program())),
      cache_(read_host_ld_cache(host())) {
    // The kernel loads the interpreter by path. A library names none, so cudoctor's own is used.
    for (const auto& file : {this->program(), host().facts().own_program}) {
        if (const auto& header = images.header(file); header && !header->interpreter.empty()) {
            keep(try_load({.name = header->interpreter}));
            break;
        }
    }
    start();
    for (const auto& name : split_words(host().variable_text("LD_PRELOAD"), " :")) {
        keep(try_load({.name = name}));
    }
}

Strings GlibcProcess::expand(std::string_view list, const std::string& owner) const {
    Strings folders = host().paths().split_list(list);
    std::string& origin = origins_[owner];
    if (origin.empty() && has_text(list, "ORIGIN")) {
        // The kernel resolves "$ORIGIN/.." from the folder's real path.
        origin = host().real_path(host().paths().parent(owner));
    }
    for (auto& folder : folders) {
        folder = replace_all(replace_all(folder, "${LIB}", "$LIB"), "$LIB",
                             default_folders_.front().substr(1));
        // An empty entry is the current folder.
        folder = host().absolute(
            replace_all(replace_all(folder, "${ORIGIN}", "$ORIGIN"), "$ORIGIN", origin));
    }
    return folders;
}

std::vector<Place> GlibcProcess::places_for(const std::string& name,
                                            const std::vector<const Module*>& chain,
                                            const LoadRequest& /*request*/) const {
    std::vector<Place> places;
    const auto add = [&](const Strings& folders, SearchRule rule) {
        for (const auto& folder : folders) {
            places.push_back({host().paths().join(folder, name), rule});
        }
    };
    const std::string requester = chain.empty() ? program() : chain.front()->path;
    const auto& read = images().header(requester);
    const ImageHeader unreadable;
    const ImageHeader& header = read ? *read : unreadable;
    if (!header.runpath) {
        std::vector<const Module*> owners = chain;
        const Module main{.path = program()};
        owners.push_back(&main);
        for (const Module* module : owners) {
            if (const auto& owner = images().header(module->path); owner && !owner->runpath) {
                add(expand(owner->rpath.value_or(""), module->path), SearchRule::Rpath);
            }
        }
    }
    add(library_path_, SearchRule::LdLibraryPath);
    add(expand(header.runpath.value_or(""), requester), SearchRule::Runpath);
    const auto* cached = find_first(cache_, [&](const CachedLibrary& entry) {
        return entry.name == name && entry.architecture == architecture();
    });
    if (cached != nullptr && !(header.skips_default_folders &&
                               contains(default_folders_, host().paths().parent(cached->path)))) {
        places.push_back({cached->path, SearchRule::LdCache});
    }
    if (!header.skips_default_folders) {
        add(default_folders_, SearchRule::DefaultFolder);
    }
    return places;
}

} // namespace cudoctor
