#include "apply/hook/hook.hpp"

#include <algorithm>

#include "apply/hook/library_alias.hpp"
#include "apply/variables/variables.hpp"
#include "base/data.hpp"
#include "base/lists.hpp"
#include "collect/program/load_order.hpp"
#include "collect/python/startup_hook.hpp"

namespace cudoctor {
namespace {

using Uses = std::vector<const LibraryUse*>;

class HookWriter {
public:
    HookWriter(Transaction& transaction, CollectOptions target, const Repair& repair)
        : transaction_(&transaction), host_(transaction.context().host), target_(std::move(target)),
          repair_(&repair), images_(*host_), changes_(host_->paths()), plain_(look(*host_)) {
        Collector collector(*host_, false);
        sections_ = read_hook_sections(collector, python().site);
    }

    void write() {
        const Framework* const framework = plain_.framework(repair_->finding.framework.value());
        if (framework == nullptr) {
            return;
        }
        open_section(*framework);
        for (const auto& [name, value] : repair_->variables.set) {
            std::erase_if(rows().variables, [&, &wanted = name](const auto& setting) {
                return setting.name == wanted;
            });
            rows().variables.push_back({name, value});
        }
        for (const auto& list : repair_->variables.lists) {
            if (host_->is_windows()) {
                rows().folders = changed_list(*host_, list, join(rows().folders, ";"));
            } else {
                preload_in_place_of(*framework, list);
            }
        }
        save();
        if (!repair_->bypassed.empty()) {
            const Snapshot hooked = look(*host_);
            preload_past_wrong_copies(*hooked.framework(framework->id));
            save();
        }
    }

private:
    Snapshot look(const Host& host, bool activates = true) const {
        CollectOptions options = target_;
        options.activates = options.activates && activates;
        options.without_preloads = true;
        return require_value(collect(host, options));
    }

    const Python& python() const { return plain_.python.value(); }

    StartupHook& rows() { return sections_.front().rows; }

    /// The files that tell one build of the framework from another. A release's version is in the
    /// path of its metadata, and its CUDA in its version file.
    Strings witnesses_of(const Framework& framework) const {
        const Paths paths = host_->paths();
        Strings files{paths.join(framework.folder, "__init__.py")};
        if (const Package* const package = python().package(framework.package)) {
            files = {paths.join(package->metadata, "METADATA"),
                     paths.join(package->metadata, "PKG-INFO")};
        }
        if (framework.build_source.ends_with(".py")) {
            files.push_back(framework.build_source);
        }
        std::erase_if(files, [&](const std::string& path) { return !host_->is_file(path); });
        return files;
    }

    /// The framework's section comes first, with all that was preloaded for it so far.
    void open_section(const Framework& framework) {
        HookSection own{framework.module, witnesses_of(framework)};
        for (auto& section : sections_) {
            if (section.module == own.module) {
                own.rows = std::exchange(section.rows, {});
            }
            std::erase_if(section.rows.preloads, [&](const auto& preload) {
                if (preload.name == own.module) {
                    own.rows.preloads.push_back(preload);
                }
                return preload.name == own.module;
            });
        }
        sections_.insert(sections_.begin(), std::move(own));
    }

    /// glibc reads LD_LIBRARY_PATH before any hook runs. But a library that is loaded already
    /// serves whoever asks for its soname.
    void preload_in_place_of(const Framework& framework, ListChange list) {
        for (const auto& [module, library] : rows().preloads) {
            add_once(list.front, host_->paths().parent(library));
        }
        // The hook acts after the activation scripts, so they must not undo this change.
        const auto activated = host_as_collected(*host_, plain_);
        const Snapshot mended =
            look(*make_native_host(changed_environment(*activated, {{list}})), false);
        if (const Framework* const after = mended.framework(framework.id)) {
            preload_differences(framework, *after);
        }
    }

    void preload_differences(const Framework& before, const Framework& after) {
        // What only this terminal's variable finds counts too: an IDE would not have it.
        const auto differs = [&](const LibraryUse& use) {
            const LibraryUse* const old = before.library(use.name, host_->paths());
            const LibraryCopy* const copy = use.chosen();
            if (copy == nullptr || use.feature == Feature::Unused || is_driver_library(use.name)) {
                return false;
            }
            const bool displaced = old != nullptr && old->chosen() != nullptr &&
                                   old->chosen()->file.path != copy->file.path;
            return displaced || copy->rule == SearchRule::LdLibraryPath ||
                   (component_of(use.name) != nullptr && old != nullptr && old->is_gap());
        };
        Uses uses;
        for (const auto& use : after.libraries) {
            if (differs(use)) {
                uses.push_back(&use);
            }
        }
        rows().preloads.clear();
        preload(after, uses);
    }

    void preload(const Framework& framework, const Uses& uses) {
        const Paths paths = host_->paths();
        for (const LibraryUse* use : in_load_order(images_, framework, uses)) {
            if (contains(uses, use) || component_of(use->name) != nullptr) {
                std::erase_if(rows().preloads, [&](const auto& earlier) {
                    return paths.same(paths.name(earlier.value), use->name);
                });
                const std::string& path = use->chosen()->file.path;
                if (std::ranges::count(rows().preloads, path, &StartupHook::Setting::value) == 0) {
                    rows().preloads.push_back({framework.module, path});
                }
                add_alias_if_unversioned(framework, *use);
            }
        }
    }

    /// No soname answers to libcudnn.so. A link among the framework's own files would, but it would
    /// outlast the framework.
    void add_alias_if_unversioned(const Framework& framework, const LibraryUse& use) {
        const Paths paths = host_->paths();
        const auto& header = images_.header(use.chosen()->file.path);
        if (header && !header->soname.empty() && header->soname != paths.name(use.name)) {
            const std::string path = paths.join(python().site, hook_alias_start + framework.module +
                                                                   "_" + paths.name(use.name));
            changes_.put(path, transaction_->content_of(
                                   library_alias(paths.name(use.name), header->soname)));
            rows().preloads.push_back({framework.module, path});
        }
    }

    /// Both loaders take a loaded library for any later request of its name.
    void preload_past_wrong_copies(Framework framework) {
        Uses uses;
        for (auto& use : framework.libraries) {
            const bool bypassed = std::erase_if(use.copies, [&](const LibraryCopy& copy) {
                                      return contains(repair_->bypassed, copy.file.path);
                                  }) > 0;
            LibraryCopy* const next = find_first(use.copies, [](const LibraryCopy& copy) {
                return copy.verdict <= Verdict::Shadowed;
            });
            if (bypassed && next != nullptr) {
                next->verdict = Verdict::Chosen;
                uses.push_back(&use);
            }
        }
        preload(framework, uses);
    }

    void save() {
        const Paths paths = host_->paths();
        for (const auto& [name, text] :
             NamedValues{{hook_list_name, startup_hook_text(*host_, sections_, python())},
                         {hook_program_name,
                          std::string(embedded_file("scripts/repair/_cudoctor_hook.py"))},
                         {hook_starter_name, "import _cudoctor_hook\n"}}) {
            changes_.put(paths.join(python().site, name), transaction_->content_of(text));
        }
        transaction_->apply(changes_);
    }

    Transaction* transaction_;
    const Host* host_;
    CollectOptions target_;
    const Repair* repair_;
    ImageStore images_;
    Changes changes_;
    Snapshot plain_; ///< Before any of this, and without preloads.
    std::vector<HookSection> sections_;
};

} // namespace

void extend_hook(Transaction& transaction, const CollectOptions& target, const Repair& repair) {
    if (!repair.variables.empty() || !repair.bypassed.empty()) {
        HookWriter(transaction, target, repair).write();
    }
}

} // namespace cudoctor
