#include <algorithm>

#include "collect/program/load_recorder.hpp"

namespace cudoctor {
namespace {

/// On Linux cuDNN 9 asks for its own exact version first, and the bare name last.
Strings names_of_part(const std::string& stem, const LibraryFile& main, Os os) {
    Strings numbers{main.abi.first(1).text()};
    if (os == Os::Linux && main.abi.major() >= 9) {
        if (main.version.known()) {
            numbers.insert(numbers.begin(),
                           {main.version.first(3).text(), main.version.first(2).text()});
        }
        numbers.emplace_back();
    }
    for (auto& number : numbers) {
        number = library_file_name(stem, number, os);
    }
    return numbers;
}

} // namespace

void LoadRecorder::load_on_demand(const Version& cudnn, Feature cudnn_feature) {
    load_cudnn_parts(cudnn, cudnn_feature);
    load_delay_imports();
}

void LoadRecorder::load_delay_imports() {
    // The loop uses an index, since each load may add to the list.
    for (std::size_t next = 0; next < uses_->size();) {
        const LibraryCopy* const chosen = (*uses_)[next++].chosen();
        if (chosen == nullptr || process_->is_trusted(chosen->file.path)) {
            continue;
        }
        const std::string path = chosen->file.path;
        const auto& header = collector_->images().header(path);
        for (const auto& name : header ? header->delay_imports : Strings()) {
            load({.name = name, .caller = path}, Feature::Delayed);
        }
    }
}

/// cuDNN uses plain LoadLibrary or dlopen. On Windows that does not look beside cuDNN itself.
void LoadRecorder::load_cudnn_parts(const Version& wanted, Feature feature) {
    const LibraryUse* const use = find_main_cudnn(*uses_, wanted);
    if (use == nullptr) {
        return;
    }
    const LibraryFile main = use->chosen()->file; // This is a copy, since `uses_` will grow.
    const Os os = collector_->host().facts().os;
    const CudnnLayout layout = cudnn_layout(main.abi.major());
    const auto plain_name = [&](const CudnnPart& part) {
        return library_file_name(part.stem, main.abi.first(1).text(), os);
    };
    for (const auto& part : layout.parts) {
        if (main.version.known() && main.version < part.first_release) {
            continue; // A file with this name would be left over from a later release.
        }
        std::vector<LoadRequest> requests;
        for (auto& name : names_of_part(part.stem, main, os)) {
            requests.push_back({.name = std::move(name), .caller = main.path});
        }
        // If this release has the optional part, it lies beside the main library.
        const std::string beside =
            collector_->paths().join(collector_->paths().parent(main.path), plain_name(part));
        if (!part.optional || collector_->host().is_file(beside)) {
            const Feature own = part.optional ? Feature::Fused : part.feature;
            load_first(requests, plain_name(part), is_essential(own) ? feature : own);
        }
    }
    if (!layout.parts.empty()) {
        load_cublas_for(process_->loaded_path(plain_name(layout.parts.front())),
                        layout.cublas_stems, feature);
    }
}

void LoadRecorder::load_cublas_for(const std::string& cudnn_core, const Strings& stems,
                                   Feature feature) {
    const ImageHeader* const header = cudnn_core.empty() ? nullptr : collector_->header(cudnn_core);
    if (header == nullptr) {
        return;
    }
    // Older releases import cuBLAS (which some wheels rename), or link it statically.
    const LibraryFile& core = collector_->describe(cudnn_core);
    if (core.version < Version{8, 6} ||
        std::ranges::any_of(
            header->imports, [](const std::string& name) { return has_text(name, "cublas"); })) {
        return;
    }
    for (const auto& stem : stems) {
        const std::string name =
            library_file_for_cuda(stem, core.cuda, collector_->host().facts().os);
        if (!name.empty()) {
            load({.name = name, .caller = cudnn_core}, feature);
        }
    }
}

} // namespace cudoctor
