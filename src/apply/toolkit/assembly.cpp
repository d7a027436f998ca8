#include "apply/toolkit/assembly.hpp"

#include "apply/nvidia/archive.hpp"
#include "apply/nvidia/archive_guard.hpp"
#include "apply/nvidia/download.hpp"
#include "apply/nvidia/placement.hpp"
#include "apply/packages/installer.hpp"
#include "apply/packages/staging.hpp"
#include "base/lists.hpp"
#include "collect/machine/compilers.hpp"
#include "collect/machine/toolkits.hpp"
#include "tables/downloads.hpp"

namespace cudoctor {
namespace {

using Kind = ArchiveEntry::Kind;

class Assembly {
public:
    Assembly(Transaction& transaction, std::string folder)
        : transaction_(&transaction), context_(&transaction.context()), paths_(context_->paths()),
          folder_(std::move(folder)) {}

    void add_archive(const std::string& part, const std::string& path) {
        const InspectedFile file{.path = path, .name = paths_.name(path)};
        const Archive archive(*context_, file);
        const std::string top = shared_top_folder(archive.entries());
        const std::string& inner = find_first(toolkit_parts(), [&](const ToolkitPart& known) {
                                       return known.keys.front() == part;
                                   })->folder;
        const auto place_of = [&](const std::string& entry) {
            const std::string name = entry.substr(std::min(top.size(), entry.size()));
            // Each part has a LICENSE at its top.
            return has_text(name, "/") ? path_of(inner.empty() ? name : inner + "/" + name)
                                       : path_of("licenses/" + part + "/" + name);
        };
        const std::string scratch = transaction_->scratch_folder();
        const auto sources = archive.unpack(scratch);
        Changes changes(paths_);
        for (const auto& entry : archive.entries()) {
            const std::string place = place_of(entry.name);
            const auto source =
                sources.find(entry.kind == Kind::HardLink ? entry.target : entry.name);
            if (entry.kind == Kind::Link) {
                changes.put(place, {Content::Kind::LinkTo,
                                    paths_.relative(place_of(entry.target), paths_.parent(place))});
            } else if (source != sources.end()) {
                changes.put(place, {Content::Kind::CopyOf, source->second});
            } else {
                throw cannot_read(path, FileError::Malformed);
            }
        }
        transaction_->apply(changes);
        remove_tree(*context_, scratch); // The next part needs the space.
    }

    /// The wheels go into a scratch folder, so that they cannot replace those that a framework
    /// pins.
    void add_wheels(const Python& python, const std::string& requirement) {
        const std::string site = transaction_->scratch_folder();
        require_space(*context_, site, unpacked_wheels);
        const InstallPackages install{
            .packages = {requirement}, .target = site, .from_mirror = true};
        Python bare = python;
        std::erase_if(bare.packages, [](const Package& package) { return package.name != "pip"; });
        StagingPrefix(*transaction_, bare, {}).install(with_mirror(*context_, install).arguments());
        Changes changes(paths_);
        Strings files;
        for (const auto& root : context_->host->entries(paths_.join(site, "nvidia"), "cu")) {
            const InspectedFile unpacked{.path = root};
            const Archive archive(*context_, unpacked);
            for (const auto& entry : archive.entries()) {
                if (!has_text(entry.name, "__pycache__") && !entry.name.ends_with("__init__.py")) {
                    files.push_back(path_of(entry.name));
                    changes.put(files.back(),
                                {Content::Kind::CopyOf, paths_.join(root, entry.name)});
                }
            }
        }
        add_linker_names(paths_, files, changes);
        transaction_->apply(changes);
    }

    void finish(const Version& cuda) {
        const Host& host = *context_->host;
        if (!host.is_file(nvcc_of(host, folder_))) {
            throw Failure(Message("toolkit.no-nvcc"));
        }
        Changes changes(paths_);
        // nvcc, CMake and PyTorch disagree on which of the two names holds the libraries.
        for (const auto& [name, other] : NamedValues{{"lib64", "lib"}, {"lib", "lib64"}}) {
            if (!host.is_windows() && host.is_folder(paths_.join(folder_, other)) &&
                host.kind(paths_.join(folder_, name)) == EntryKind::Missing) {
                changes.put(paths_.join(folder_, name), {Content::Kind::LinkTo, other});
            }
        }
        changes.put(paths_.join(folder_, "version.json"),
                    transaction_->content_of(R"({"cuda": {"name": "CUDA SDK", "version": ")" +
                                             cuda.text() + ".0\"}}\n"));
        changes.put(record_of_toolkit(host, folder_), transaction_->content_of(folder_));
        transaction_->apply(changes);
    }

private:
    /// Wheels have their DLLs in bin/x86_64. A folder may have lib64 from a cuDNN that came first.
    std::string path_of(std::string name) const {
        const Host& host = *context_->host;
        if (name.starts_with("bin/x86_64/")) {
            name = replace_all(name, "bin/x86_64/", "bin/x64/");
        } else if (name.starts_with("lib/") && !host.is_folder(paths_.join(folder_, "lib")) &&
                   host.is_folder(paths_.join(folder_, "lib64"))) {
            name.insert(3, "64");
        }
        return paths_.join(folder_, name);
    }

    Transaction* transaction_;
    const RepairContext* context_;
    Paths paths_;
    std::string folder_;
};

} // namespace

void assemble_toolkit(Transaction& transaction, const Snapshot& snapshot,
                      const AssembleToolkit& action) {
    const RepairContext& context = transaction.context();
    transaction.lock(action.toolkit.folder);
    Strings downloads;
    for (const auto& part : action.archives) {
        downloads.push_back(download_file(context, part.file));
    }
    Assembly assembly(transaction, action.toolkit.folder);
    for (std::size_t i = 0; i < downloads.size(); ++i) {
        assembly.add_archive(action.archives[i].name, downloads[i]);
    }
    if (!action.wheels.empty()) {
        assembly.add_wheels(snapshot.python.value(), action.wheels);
    }
    assembly.finish(action.toolkit.version);
    for (const auto& path : downloads) { // Until now, another try could have used them.
        remove_tree(context, context.paths().parent(path));
    }
}

} // namespace cudoctor
