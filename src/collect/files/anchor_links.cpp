#include "collect/files/anchor_links.hpp"

#include <map>

#include "base/lists.hpp"
#include "collect/files/file_name.hpp"
#include "formats/binary/image.hpp"
#include "tables/addons.hpp"

namespace cudoctor {
namespace {

/// Holds the open libraries of one installed framework, by their names in lower case.
class InstalledAnchor {
public:
    InstalledAnchor(const Host& host, const Consumer& consumer) : id_(consumer.id) {
        const Paths& paths = host.paths();
        Strings candidates;
        for (const auto& use : consumer.libraries) {
            if (const LibraryCopy* const copy = use.chosen()) {
                candidates.push_back(copy->file.path);
            }
        }
        append(candidates, host.entries(paths.join(consumer.folder, "lib"), "", ""));
        append(candidates, host.entries(consumer.folder, "", ""));
        for (const auto& path : candidates) {
            const std::string name = lower(paths.name(path));
            const FrameworkProfile* const owner = framework_of_library(name);
            if (owner != nullptr && owner->id == id_ && names_library(name) &&
                !images_.contains(name)) {
                open(host, path, name);
            }
        }
    }

    /// An anchor that cannot be read in full proves nothing about an add-on.
    bool is_readable() const { return is_readable_ && !images_.empty(); }

    AnchorGap find_gap(const InspectedLibrary& library) {
        AnchorGap gap{library.file.path};
        for (const auto& name : library.file.imports) {
            const FrameworkProfile* const owner = framework_of_library(name);
            if (owner != nullptr && owner->id == id_ && !images_.contains(lower(name))) {
                gap.libraries.push_back(name);
            }
        }
        for (const auto& [name, symbols] :
             gap.libraries.empty() ? library.anchor_imports : std::vector<AnchorImport>()) {
            append(gap.symbols, lacks(name, symbols));
        }
        return gap;
    }

    std::optional<bool> has_new_cxx_abi(const OldAbiMark& mark) {
        return images_.contains(mark.library)
                   ? std::optional(!lacks(mark.library, {mark.symbol}).empty())
                   : std::nullopt;
    }

private:
    void open(const Host& host, const std::string& path, const std::string& name) {
        auto file = host.open(path);
        auto image = file ? Image::open(std::move(*file), host.facts().os) : file.error();
        if (image) {
            images_.emplace(name, std::move(*image));
        }
        is_readable_ = is_readable_ && images_.contains(name);
    }

    /// An empty `library` stands for all of them.
    Strings lacks(const std::string& library, Strings symbols) {
        for (const auto& [name, image] : images_) {
            if (library.empty() || name == lower(library)) {
                symbols = image->lacks(std::move(symbols)).value_or({});
            }
        }
        return symbols;
    }

    std::string id_;
    std::map<std::string, std::unique_ptr<Image>> images_;
    bool is_readable_ = true;
};

void link_file(InstalledAnchor& anchor, const std::string& id, InspectedFile& file) {
    file.links.new_cxx_abi = anchor.has_new_cxx_abi(old_abi_mark(file.build.anchor));
    for (const auto& library : file.libraries) {
        if (library.anchor != id) {
            continue;
        }
        ++file.links.compared;
        if (AnchorGap gap = anchor.find_gap(library);
            !gap.libraries.empty() || !gap.symbols.empty()) {
            file.links.gaps.push_back(std::move(gap));
        }
    }
}

} // namespace

void link_with_anchors(const Host& host, const Snapshot& snapshot, Inspection& inspection) {
    std::map<std::string, InstalledAnchor> anchors;
    for (auto& file : inspection.files) {
        const Consumer* const consumer =
            file.build.anchor.empty() ? nullptr : snapshot.consumer(file.build.anchor);
        if (consumer == nullptr || file.in_pip_cache || file.build.os != host.facts().os) {
            continue;
        }
        InstalledAnchor& anchor = anchors.try_emplace(consumer->id, host, *consumer).first->second;
        if (anchor.is_readable()) {
            link_file(anchor, consumer->id, file);
        }
    }
}

} // namespace cudoctor
