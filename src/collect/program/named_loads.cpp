#include "collect/program/named_loads.hpp"

#include <algorithm>

#include "formats/binary/embedded_names.hpp"
#include "tables/bundling.hpp"

namespace cudoctor {
namespace {

/// Windows' own DLLs name Microsoft as their maker, but so do the redistributable runtimes.
bool is_part_of_windows(const Host& host, const LibraryUse& use) {
    if (is_core_of_windows(use.name)) {
        return true;
    }
    const LibraryCopy* const copy = use.chosen();
    if (copy == nullptr || !host.paths().is_within(copy->file.path, host.facts().windows_folder) ||
        is_vc_runtime(use.name) || is_redistributable(use.name) ||
        component_of(use.name) != nullptr) {
        return false;
    }
    // The driver store holds what was installed for this machine's hardware.
    if (copy->rule == SearchRule::KnownDll || has_text(lower(copy->file.path), "\\driverstore\\")) {
        return true;
    }
    auto file = host.open(copy->file.path);
    const auto image = file ? Image::open(std::move(*file), Os::Windows) : file.error();
    return !image || (*image)->header().wine_builtin ||
           (*image)->version_resource().value_or({}).company.starts_with("Microsoft");
}

bool has_stem(const Consumer& native, const std::string& name) {
    const std::string stem = LibraryName::parse(name).stem;
    return std::ranges::any_of(native.libraries, [&](const LibraryUse& use) {
        return LibraryName::parse(use.name).stem == stem;
    });
}

/// The loader model treats every DLL in System32 as part of Windows, and skips its imports.
void follow_imports_in_windows(Collector& collector, LoadRecorder& recorder, const Consumer& native,
                               const LibraryUse& use) {
    const Host& host = collector.host();
    const std::string& path = use.chosen()->file.path;
    const ImageHeader* const header =
        host.is_windows() && host.paths().is_within(path, host.facts().windows_folder)
            ? collector.header(path)
            : nullptr;
    if (header == nullptr || header->wine_builtin) {
        return;
    }
    for (const auto& name : Strings(header->imports)) {
        if (native.library(name, host.paths()) == nullptr) {
            recorder.load({.name = name, .caller = path}, use.feature);
        }
    }
}

/// If a file names several versions of a library, the newest one that is found is loaded.
void follow_names(Collector& collector, LoadRecorder& recorder, const Consumer& native,
                  const LibraryUse& use) {
    const std::string& caller = use.chosen()->file.path;
    const bool from_nvidia = is_nvidias(use.name);
    // NVIDIA's and Paddle's files name many optional libraries. The required ones are known.
    const bool known = from_nvidia || has_stem_among(use.name, paddle_layout().libraries);
    Strings names = names_in_file(collector, caller);
    std::erase_if(names, [&](const std::string& name) {
        if (!from_nvidia) {
            return known && is_nvidias(name);
        }
        // A bare name may lead to any CUDA's copy, and cuDNN's parts have rules of their own.
        return !is_nvidias(name) || name.ends_with(".so") ||
               LibraryName::parse(name).stem.starts_with("cudnn_");
    });
    std::ranges::stable_sort(names, std::greater(), [](const std::string& name) {
        return LibraryName::parse(name).number;
    });
    for (const auto& name : names) {
        if (!has_stem(native, name) && !belongs_to_driver(name)) {
            recorder.load_if_found({.name = name, .caller = caller}, Feature::Gpu);
        }
    }
    for (const auto& name : names) {
        const bool needed = has_stem_among(name, parts_of_library(use.name).needs);
        if (!has_stem(native, name) && (needed || (is_nvidias(name) && !known))) {
            recorder.load({.name = name, .caller = caller}, needed ? Feature::Gpu : Feature::Named);
        }
    }
}

void follow_parts(Collector& collector, LoadRecorder& recorder, const Consumer& native,
                  const LibraryUse& use) {
    const Host& host = collector.host();
    const LibraryFile& file = use.chosen()->file;
    const LibraryParts parts = parts_of_library(use.name);
    for (const auto& stem : parts.cuda) {
        const std::string name = library_file_for_cuda(stem, file.cuda, host.facts().os);
        if (!name.empty() && !has_stem(native, name)) {
            recorder.load_if_found({.name = name, .caller = file.path}, Feature::Fused);
        }
    }
    if (parts.beside.empty()) {
        return;
    }
    for (const auto& path : host.entries(host.paths().parent(host.real_path(file.path)))) {
        const std::string name = host.paths().name(path);
        const Version number = LibraryName::parse(name).number;
        const bool other_release = is_nvidias(name) && number.known() && file.abi.known() &&
                                   number.major() != file.abi.major();
        if (has_stem_among(name, parts.beside) && !other_release) {
            recorder.load_if_found({.name = path, .caller = file.path}, use.feature);
        }
    }
}

} // namespace

bool is_nvidias(const std::string& name) {
    const Component* const component = component_of(name);
    return component != nullptr && component->id != "zlib";
}

Strings names_in_file(Collector& collector, const std::string& path) {
    const auto image = collector.images().open(path);
    const auto file = collector.host().open(path);
    if (!image || !file) {
        return {};
    }
    return collector.value_or_note(read_embedded_names(**file, collector.host().facts().os,
                                                       (*image)->fatbin_section().value_or({})),
                                   path);
}

bool is_left_to_site(const Host& host, const LibraryUse& use) {
    if (belongs_to_driver(use.name)) {
        return true;
    }
    if (host.is_windows()) {
        return is_part_of_windows(host, use);
    }
    const std::string path = use.chosen() != nullptr ? use.chosen()->file.path : "";
    const bool in_system_folder = path.starts_with("/lib") || path.starts_with("/usr/lib");
    return belongs_to_linux(use.name) || (is_linux_cpp_runtime(use.name) && in_system_folder);
}

void load_what_files_name(Collector& collector, LoadRecorder& recorder, Consumer& native) {
    // The loop uses an index, since each load may add to the list.
    for (std::size_t next = 0; next < native.libraries.size();) {
        for (; next < native.libraries.size(); ++next) {
            const LibraryUse use = native.libraries[next];
            if (use.chosen() != nullptr && !is_left_to_site(collector.host(), use)) {
                follow_imports_in_windows(collector, recorder, native, use);
                follow_names(collector, recorder, native, use);
                follow_parts(collector, recorder, native, use);
            }
        }
        recorder.load_on_demand(native.cudnn);
    }
}

} // namespace cudoctor
