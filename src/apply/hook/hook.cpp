#include "apply/hook/hook.hpp"

#include <algorithm>

#include "apply/hook/library_alias.hpp"
#include "apply/variables/variables.hpp"
#include "base/data.hpp"
#include "base/lists.hpp"
#include "collect/machine/host_with_variables.hpp"
#include "collect/program/load_order.hpp"
#include "collect/python/startup_hook.hpp"

namespace cudoctor {
namespace {

using Uses = std::vector<const LibraryUse*>;

class HookWriter {
public:
    HookWriter(Transaction& transaction, CollectOptions target, const HookChange& change)
        : transaction_(&transaction), host_(transaction.context().host), target_(std::move(target)),
          change_(&change), images_(*host_), changes_(host_->paths()), plain_(look(*host_)) {
        Collector collector(*host_, false);
        sections_ = read_hook_sections(collector, python().site);
    }

    void write() {
        const Consumer* const consumer = plain_.consumer(change_->consumer);
        if (consumer == nullptr) {
            return;
        }
        open_section(*consumer);
        for (const auto& [name, value] : change_->variables.set) {
            std::erase_if(rows().variables, [&, &wanted = name](const auto& setting) {
                return setting.name == wanted;
            });
            rows().variables.push_back({name, value});
        }
        for (const auto& list : change_->variables.lists) {
            if (host_->is_windows()) {
                rows().folders = changed_list(*host_, list, join(rows().folders, ";"));
            } else {
                preload_in_place_of(*consumer, list);
            }
        }
        save();
        if (!change_->bypassed.empty()) {
            const Snapshot hooked = look(*host_);
            preload_past_wrong_copies(*hooked.consumer(consumer->id));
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

    /// Returns the files that identify the framework's build. The path of its metadata contains the
    /// release, and its version file names the CUDA version.
    Strings witnesses_of(const Consumer& consumer) const {
        const Paths paths = host_->paths();
        Strings files{paths.join(consumer.folder, "__init__.py")};
        if (const Package* const package = python().package(consumer.package)) {
            files = {paths.join(package->metadata, "METADATA"),
                     paths.join(package->metadata, "PKG-INFO")};
        }
        if (consumer.build_source.ends_with(".py")) {
            files.push_back(consumer.build_source);
        }
        std::erase_if(files, [&](const std::string& path) { return !host_->is_file(path); });
        return files;
    }

    /// Puts the framework's section first, and moves the framework's existing preloads into it.
    void open_section(const Consumer& consumer) {
        HookSection own{consumer.module, witnesses_of(consumer)};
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

    /// glibc reads LD_LIBRARY_PATH before any hook runs, so the hook preloads libraries instead. A
    /// loaded library satisfies every later request for its soname.
    void preload_in_place_of(const Consumer& consumer, ListChange list) {
        for (const auto& [module, library] : rows().preloads) {
            add_once(list.front, host_->paths().parent(library));
        }
        // The hook runs after the activation scripts, so they must not undo this simulated change.
        const auto activated = host_as_collected(*host_, plain_);
        const Snapshot mended = look(
            *host_with_variables(*activated, changed_environment(*activated, {{list}})), false);
        if (const Consumer* const after = mended.consumer(consumer.id)) {
            preload_differences(consumer, *after);
        }
    }

    void preload_differences(const Consumer& before, const Consumer& after) {
        // Libraries found only through LD_LIBRARY_PATH count too, because an IDE would not set it.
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

    void preload(const Consumer& consumer, const Uses& uses) {
        const Paths paths = host_->paths();
        for (const LibraryUse* use : in_load_order(images_, consumer, uses)) {
            if (contains(uses, use) || component_of(use->name) != nullptr) {
                std::erase_if(rows().preloads, [&](const auto& earlier) {
                    return paths.same(paths.name(earlier.value), use->name);
                });
                const std::string& path = use->chosen()->file.path;
                if (std::ranges::count(rows().preloads, path, &StartupHook::Setting::value) == 0) {
                    rows().preloads.push_back({consumer.module, path});
                }
                add_alias_if_unversioned(consumer, *use);
            }
        }
    }

    /// A preload cannot satisfy libcudnn.so, which is not a soname, so this adds an alias library.
    /// A link in the framework's folder would work too, but would remain after an uninstall.
    void add_alias_if_unversioned(const Consumer& consumer, const LibraryUse& use) {
        const Paths paths = host_->paths();
        const auto& header = images_.header(use.chosen()->file.path);
        if (header && !header->soname.empty() && header->soname != paths.name(use.name)) {
            const std::string path = paths.join(python().site, hook_alias_start + consumer.module +
                                                                   "_" + paths.name(use.name));
            changes_.put(path, transaction_->content_of(
                                   library_alias(paths.name(use.name), header->soname)));
            rows().preloads.push_back({consumer.module, path});
        }
    }

    /// On Windows and Linux, a loaded library satisfies every later request for its name.
    void preload_past_wrong_copies(Consumer consumer) {
        Uses uses;
        for (auto& use : consumer.libraries) {
            const bool bypassed = std::erase_if(use.copies, [&](const LibraryCopy& copy) {
                                      return contains(change_->bypassed, copy.file.path);
                                  }) > 0;
            LibraryCopy* const next = find_first(use.copies, [](const LibraryCopy& copy) {
                return copy.verdict <= Verdict::Shadowed;
            });
            if (bypassed && next != nullptr) {
                next->verdict = Verdict::Chosen;
                uses.push_back(&use);
            }
        }
        preload(consumer, uses);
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
    const HookChange* change_;
    ImageStore images_;
    Changes changes_;
    Snapshot plain_; ///< This snapshot is taken before the change, and without preloads.
    std::vector<HookSection> sections_;
};

} // namespace

void extend_hook(Transaction& transaction, const CollectOptions& target, const HookChange& change) {
    if (!change.variables.empty() || !change.bypassed.empty()) {
        HookWriter(transaction, target, change).write();
    }
}

} // namespace cudoctor
