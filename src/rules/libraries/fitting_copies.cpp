#include <algorithm>
#include <cstdlib>

#include "base/lists.hpp"
#include "fit/companions.hpp"
#include "fit/gpu.hpp"
#include "fit/requirements.hpp"
#include "rules/libraries/libraries.hpp"

namespace cudoctor {
namespace {

/// Skips the private copies of frameworks, which another framework must not borrow.
std::vector<const LibraryFile*> usable_copies(const Snapshot& snapshot, const Consumer& consumer,
                                              const std::string& name) {
    std::vector<const LibraryFile*> copies;
    for (const auto& library : snapshot.libraries) {
        if (library.origin != Origin::Framework &&
            (component_of(name) != find_component("tensorrt") ||
             tensorrt_fits(snapshot, consumer, library.file.version)) &&
            library.file.architecture == consumer.architecture &&
            snapshot.paths().same(snapshot.paths().name(library.file.path), name)) {
            copies.push_back(&library.file);
        }
    }
    // Prefer a folder that the user has already put on PATH.
    std::ranges::stable_partition(copies, [&](const LibraryFile* file) {
        const std::string folder = snapshot.paths().parent(file->path);
        return snapshot.paths().is_among(folder, snapshot.system.saved_path) ||
               snapshot.paths().is_among(folder, snapshot.system.library_path());
    });
    return copies;
}

const LibraryFile* copy_in(const Snapshot& snapshot, const Consumer& consumer,
                           const std::string& folder, const std::string& name) {
    for (const LibraryFile* copy : usable_copies(snapshot, consumer, name)) {
        if (snapshot.paths().same(snapshot.paths().parent(copy->path), folder)) {
            return copy;
        }
    }
    return nullptr;
}

Strings folders_of_cudnn(const Snapshot& snapshot, const Consumer& consumer,
                         const LibraryFile& main, const LibraryUse& use) {
    const Paths paths = snapshot.paths();
    Strings folders{paths.parent(main.path)};
    if (!cudnn_fits(snapshot, consumer, main.version, main.cuda)) {
        return {};
    }
    for (const auto& part : cudnn_layout(main.abi.major()).parts) {
        const std::string name =
            library_file_name(part.stem, main.abi.first(1).text(), snapshot.system.os);
        const LibraryFile* const file = copy_in(snapshot, consumer, folders.front(), name);
        if (file == nullptr) {
            if ((is_essential(part.feature) && !part.optional) || paths.same(name, use.name)) {
                return {};
            }
            continue;
        }
        if (file->version != main.version || days_linked_apart(*file, main) > 0) {
            return {};
        }
        for (const auto& import : file->imports) {
            if (component_of(import) == find_component("zlib")) {
                const auto zlib = usable_copies(snapshot, consumer, import);
                if (zlib.empty()) {
                    return {};
                }
                add_once(folders, paths.parent(zlib.front()->path));
            }
        }
    }
    return folders;
}

} // namespace

LibraryUses uses_of(const Consumer& consumer, const Component& component) {
    LibraryUses uses;
    for (const auto& use : consumer.libraries) {
        if (component_of(use.name) == &component) {
            uses.push_back(&use);
        }
    }
    return uses;
}

std::string wanted_file_name(const Snapshot& snapshot, const Consumer& consumer,
                             const LibraryUse& use) {
    if (!use.name.ends_with(".so") || !consumer.profile().opens_unversioned_names) {
        return use.name;
    }
    const std::string stem(before(after(use.name, "lib"), ".so"));
    const std::string name =
        stem.starts_with("cudnn")
            ? library_file_name(stem, consumer.cudnn.first(1).text(), snapshot.system.os)
            : library_file_for_cuda(stem, consumer.cuda, snapshot.system.os);
    return name.empty() ? use.name : name;
}

std::int64_t days_linked_apart(const LibraryFile& one, const LibraryFile& other) {
    constexpr std::int64_t day = std::int64_t{24} * 3600;
    const std::int64_t days = std::abs(one.link_time - other.link_time) / day;
    return one.link_time != 0 && other.link_time != 0 && one.version < Version{8, 9} && days >= 7
               ? days
               : 0;
}

bool cudnn_drops_gpus(const Snapshot& snapshot, const Version& version) {
    return all_gpus_below(snapshot, floor_of_library("cudnn", version));
}

bool tensorrt_fits(const Snapshot& snapshot, const Consumer& consumer, const Version& version) {
    const bool suits_bindings = consumer.profile().binds != "tensorrt" ||
                                version.first(3) == Version::parse(consumer.version).first(3);
    return !version.known() ||
           (suits_bindings && !all_gpus_below(snapshot, floor_of_library("tensorrt", version)));
}

bool cudnn_fits(const Snapshot& snapshot, const Consumer& consumer, const Version& version,
                const Version& cuda) {
    const Version& wanted = consumer.cudnn;
    const bool right_version =
        !version.known() || !wanted.known() ||
        (version.major() == wanted.major() && version.minor() >= wanted.minor());
    return right_version && !cuda_differs(cuda, consumer.cuda) &&
           !cudnn_drops_gpus(snapshot, version);
}

Strings find_fitting_folders(const Snapshot& snapshot, const Consumer& consumer,
                             const LibraryUse& use) {
    const std::string name = wanted_file_name(snapshot, consumer, use);
    if (component_of(name) == find_component("cudnn")) {
        const Version major =
            (consumer.cudnn.known() ? consumer.cudnn : LibraryName::parse(name).number).first(1);
        for (const LibraryFile* main :
             usable_copies(snapshot, consumer,
                           library_file_name("cudnn", major.text(), snapshot.system.os))) {
            if (Strings folders = folders_of_cudnn(snapshot, consumer, *main, use);
                !folders.empty()) {
                return folders;
            }
        }
        return {};
    }
    for (const LibraryFile* copy : usable_copies(snapshot, consumer, name)) {
        const std::string folder = snapshot.paths().parent(copy->path);
        const bool is_the_faulty_one =
            !use.missing_symbols.empty() && use.chosen()->file.fingerprint == copy->fingerprint;
        const bool complete = std::ranges::all_of(copy->imports, [&](const std::string& import) {
            return component_of(import) != component_of(name) ||
                   copy_in(snapshot, consumer, folder, import) != nullptr;
        });
        if (complete && !is_the_faulty_one) {
            return {folder};
        }
    }
    return {};
}

} // namespace cudoctor
