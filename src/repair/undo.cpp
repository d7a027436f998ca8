#include "repair/undo.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "repair/files.hpp"

namespace cudoctor {
namespace {

using Kind = DiskEntry::Kind;

enum class Standing : std::uint8_t {
    Original, ///< It has not been moved away, or is back.
    Vacant,
    Ours, ///< Or a twin of the backup, where a move between two volumes was cut off.
    Changed,
};

Standing standing_of(const Workshop& shop, const Batch& batch, const FileStep& step) {
    const bool moved = !step.backup.empty();
    if (moved && !shop.editor->look(backup_of(shop, batch, step)).exists()) {
        return Standing::Original;
    }
    const DiskEntry entry = shop.editor->look(step.path);
    const auto is_it = [&](const std::string& folder) {
        return shop.paths().same(folder, step.path);
    };
    if (!entry.exists() ||
        (entry.kind == Kind::Folder &&
         (std::ranges::any_of(batch.new_folders, is_it) ||
          std::ranges::any_of(batch.removed_folders, is_it, &FolderStep::path)))) {
        return Standing::Vacant;
    }
    if (is_compiled_python(shop.paths(), step.path)) {
        return Standing::Ours; // Python writes these anew whenever it likes.
    }
    const std::string digest = digest_of(shop, step.path);
    return digest == step.digest ||
                   (moved && digest == digest_of(shop, backup_of(shop, batch, step)))
               ? Standing::Ours
               : Standing::Changed;
}

bool has_changed(const Workshop& shop, const VariableStep& step) {
    const auto present = shop.editor->user_variable(step.name);
    return present != step.before && present != step.after;
}

void restore_variables(const Workshop& shop, const Batch& batch) {
    for (const auto& step : batch.variables) {
        const auto present = shop.editor->user_variable(step.name);
        if (present && has_changed(shop, step)) {
            write_new(shop, place_for_changed(shop, batch, "variable.txt"),
                      step.name + "=" + present->text);
        }
        if (present != step.before) {
            shop.editor->save_user_variable(step.name, step.before);
        }
    }
}

/// The backup goes last, so a run that is cut off can do this again.
void restore_in_place(const Workshop& shop, const Batch& batch, const FileStep& step) {
    const std::string backup = backup_of(shop, batch, step);
    if (standing_of(shop, batch, step) == Standing::Changed) {
        copy_whole(shop, step.path, place_for_changed(shop, batch, shop.paths().name(step.path)),
                   Durability::Flushed);
    }
    if (!have_same_content(shop, backup, step.path)) {
        shop.editor->overwrite(backup, step.path);
    }
    shop.editor->remove(backup);
}

bool can_restore_in_place(const Workshop& shop, const FileStep& step) {
    return step.in_place && shop.editor->look(step.path).kind == Kind::File;
}

void clear_placed_files(const Workshop& shop, const Batch& batch) {
    Strings ours;
    for (const auto& step : batch.files) {
        remove_if_present(shop, draft_of(step.path));
        if (can_restore_in_place(shop, step)) {
            continue;
        }
        const Standing standing = standing_of(shop, batch, step);
        if (standing == Standing::Ours) {
            ours.push_back(step.path);
        } else if (standing == Standing::Changed) {
            move_entry(shop, step.path,
                       place_for_changed(shop, batch, shop.paths().name(step.path)));
        }
    }
    std::set<std::string> listed;
    for (const auto& step : batch.files) {
        listed.insert(shop.paths().key(step.path));
    }
    // These go first: once their sources are gone, nothing would tell that they are ours.
    for (const auto& compiled : compiled_files_of(*shop.host, ours)) {
        if (!listed.contains(shop.paths().key(compiled))) {
            shop.editor->remove(compiled);
            remove_if_empty(shop, shop.paths().parent(compiled));
        }
    }
    for (const auto& path : ours | std::views::reverse) {
        shop.editor->remove(path);
    }
}

} // namespace

std::string backup_of(const Workshop& shop, const Batch& batch, const FileStep& step) {
    return step.backup.empty() ? "" : shop.paths().join(batch.backup_folder(), step.backup);
}

std::string place_for_changed(const Workshop& shop, const Batch& batch, const std::string& name) {
    const Paths paths = shop.paths();
    const std::string folder = paths.join(paths.parent(batch.file), "changed-since");
    make_folders(shop, folder);
    return paths.join(folder, std::to_string(shop.host->entries(folder).size()) + "-" + name);
}

Strings find_changed_since(const Workshop& shop, const std::vector<Batch>& batches, bool finished) {
    Strings changed;
    std::set<std::string> seen; // What an earlier batch left there is in a later one's backup.
    for (const auto& batch : batches | std::views::reverse) {
        for (const auto& step : batch.files) {
            // A write in place that was cut off leaves neither the old bytes nor the new.
            if (seen.insert(shop.paths().key(step.path)).second && (finished || !step.in_place) &&
                standing_of(shop, batch, step) == Standing::Changed) {
                changed.push_back(step.path);
            }
        }
        for (const auto& step : batch.variables) {
            if (seen.insert(step.name).second && has_changed(shop, step)) {
                changed.push_back(step.name);
            }
        }
    }
    return changed;
}

void undo_batch(const Workshop& shop, const Batch& batch) {
    restore_variables(shop, batch);
    clear_placed_files(shop, batch);
    for (const auto& folder : batch.new_folders | std::views::reverse) {
        remove_if_empty(shop, folder);
    }
    for (const auto& [path, mode] : batch.removed_folders | std::views::reverse) {
        if (!shop.host->is_folder(path)) {
            make_folders(shop, shop.paths().parent(path));
            shop.editor->make_folder(path, mode);
        }
    }
    for (const auto& step : batch.files) {
        const std::string backup = backup_of(shop, batch, step);
        if (backup.empty() || !shop.editor->look(backup).exists()) {
            continue;
        }
        if (can_restore_in_place(shop, step)) {
            restore_in_place(shop, batch, step);
        } else {
            make_folders(shop, shop.paths().parent(step.path));
            move_entry(shop, backup, step.path);
        }
    }
}

Strings files_of(const std::vector<Batch>& batches) {
    std::set<std::string> files;
    for (const auto& batch : batches) {
        for (const auto& step : batch.files) {
            files.insert(step.path);
        }
    }
    return {files.begin(), files.end()};
}

} // namespace cudoctor
