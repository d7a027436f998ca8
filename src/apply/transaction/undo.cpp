#include "apply/transaction/undo.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "apply/transaction/files.hpp"

namespace cudoctor {
namespace {

using Kind = DiskEntry::Kind;

enum class Standing : std::uint8_t {
    Original, ///< The original file has not been moved away, or has been restored.
    Vacant,
    Ours, ///< The file is the batch's own, or equals its backup after an interrupted move.
    Changed,
};

Standing standing_of(const RepairContext& context, const Batch& batch, const FileStep& step) {
    const bool moved = !step.backup.empty();
    if (moved && !context.editor->look(backup_of(context, batch, step)).exists()) {
        return Standing::Original;
    }
    const DiskEntry entry = context.editor->look(step.path);
    const auto is_it = [&](const std::string& folder) {
        return context.paths().same(folder, step.path);
    };
    if (!entry.exists() ||
        (entry.kind == Kind::Folder &&
         (std::ranges::any_of(batch.new_folders, is_it) ||
          std::ranges::any_of(batch.removed_folders, is_it, &FolderStep::path)))) {
        return Standing::Vacant;
    }
    if (is_compiled_python(context.paths(), step.path)) {
        return Standing::Ours; // Python may rewrite a .pyc file at any time.
    }
    const std::string digest = digest_of(context, step.path);
    return digest == step.digest ||
                   (moved && digest == digest_of(context, backup_of(context, batch, step)))
               ? Standing::Ours
               : Standing::Changed;
}

bool has_changed(const RepairContext& context, const VariableStep& step) {
    const auto present = context.editor->user_variable(step.name);
    return present != step.before && present != step.after;
}

void restore_variables(const RepairContext& context, const Batch& batch) {
    for (const auto& step : batch.variables) {
        const auto present = context.editor->user_variable(step.name);
        if (present && has_changed(context, step)) {
            write_new(context, place_for_changed(context, batch, "variable.txt"),
                      step.name + "=" + present->text);
        }
        if (present != step.before) {
            context.editor->save_user_variable(step.name, step.before);
        }
    }
}

/// The backup is deleted last, so an interrupted run can repeat this step.
void restore_in_place(const RepairContext& context, const Batch& batch, const FileStep& step) {
    const std::string backup = backup_of(context, batch, step);
    if (standing_of(context, batch, step) == Standing::Changed) {
        copy_whole(context, step.path,
                   place_for_changed(context, batch, context.paths().name(step.path)),
                   Durability::Flushed);
    }
    if (!have_same_content(context, backup, step.path)) {
        context.editor->overwrite(backup, step.path);
    }
    context.editor->remove(backup);
}

bool can_restore_in_place(const RepairContext& context, const FileStep& step) {
    return step.in_place && context.editor->look(step.path).kind == Kind::File;
}

void clear_placed_files(const RepairContext& context, const Batch& batch) {
    Strings ours;
    std::set<std::string> listed;
    for (const auto& step : batch.files) {
        listed.insert(context.paths().key(step.path));
        remove_if_present(context, draft_of(step.path));
        if (can_restore_in_place(context, step)) {
            continue;
        }
        const Standing standing = standing_of(context, batch, step);
        if (standing == Standing::Ours) {
            ours.push_back(step.path);
        } else if (standing == Standing::Changed) {
            move_entry(context, step.path,
                       place_for_changed(context, batch, context.paths().name(step.path)));
        }
    }
    // The .pyc files are deleted first, because only their sources show that they are ours.
    for (const auto& compiled : compiled_files_of(*context.host, ours)) {
        if (!listed.contains(context.paths().key(compiled))) {
            context.editor->remove(compiled);
            remove_if_empty(context, context.paths().parent(compiled));
        }
    }
    for (const auto& path : ours | std::views::reverse) {
        context.editor->remove(path);
    }
}

} // namespace

std::string backup_of(const RepairContext& context, const Batch& batch, const FileStep& step) {
    return step.backup.empty() ? "" : context.paths().join(batch.backup_folder(), step.backup);
}

std::string place_for_changed(const RepairContext& context, const Batch& batch,
                              const std::string& name) {
    const Paths paths = context.paths();
    const std::string folder = paths.join(paths.parent(batch.file), "changed-since");
    make_folders(context, folder);
    return paths.join(folder, std::to_string(context.host->entries(folder).size()) + "-" + name);
}

Strings find_changed_since(const RepairContext& context, const std::vector<Batch>& batches,
                           bool finished) {
    Strings changed;
    std::set<std::string> seen; // Only the last batch that touched a path determines its content.
    for (const auto& batch : batches | std::views::reverse) {
        for (const auto& step : batch.files) {
            // An interrupted in-place write leaves neither the old bytes nor the new ones.
            if (seen.insert(context.paths().key(step.path)).second &&
                (finished || !step.in_place) &&
                standing_of(context, batch, step) == Standing::Changed) {
                changed.push_back(step.path);
            }
        }
        for (const auto& step : batch.variables) {
            if (seen.insert(step.name).second && has_changed(context, step)) {
                changed.push_back(step.name);
            }
        }
    }
    return changed;
}

void undo_batch(const RepairContext& context, const Batch& batch) {
    restore_variables(context, batch);
    clear_placed_files(context, batch);
    for (const auto& folder : batch.new_folders | std::views::reverse) {
        remove_if_empty(context, folder);
    }
    for (const auto& [path, mode] : batch.removed_folders | std::views::reverse) {
        if (!context.host->is_folder(path)) {
            make_folders(context, context.paths().parent(path));
            context.editor->make_folder(path, mode);
        }
    }
    for (const auto& step : batch.files) {
        const std::string backup = backup_of(context, batch, step);
        if (backup.empty() || !context.editor->look(backup).exists()) {
            continue;
        }
        if (can_restore_in_place(context, step)) {
            restore_in_place(context, batch, step);
        } else {
            make_folders(context, context.paths().parent(step.path));
            move_entry(context, backup, step.path);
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
