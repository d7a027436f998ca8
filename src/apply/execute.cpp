#include "apply/execute.hpp"

#include "apply/hook/hook.hpp"
#include "apply/nvidia/components.hpp"
#include "apply/nvidia/placement.hpp"
#include "apply/packages/release_search.hpp"
#include "apply/toolkit/assembly.hpp"
#include "apply/variables/variables.hpp"
#include "base/lists.hpp"

namespace cudoctor {
namespace {

std::vector<Execution::Placed> place_archives(Transaction& transaction, const Fix& steps,
                                              const Snapshot& snapshot) {
    std::vector<Execution::Placed> placed;
    const auto download = [&](const DownloadArchive& archive) {
        placed.push_back({archive.destination, fetch_and_place(transaction, snapshot, archive)});
    };
    for (const InstallComponent* wanted : actions_of<InstallComponent>(steps)) {
        const auto [archive, destination] =
            plan_download(transaction.context(), snapshot, {wanted->component, wanted->version},
                          {wanted->folder, wanted->cuda});
        download({archive.file, destination});
    }
    for (const DownloadArchive* archive : actions_of<DownloadArchive>(steps)) {
        download(*archive);
    }
    for (const UnpackArchive* unpack : actions_of<UnpackArchive>(steps)) {
        placed.push_back(
            {unpack->destination, place_archive(transaction, *unpack->file, unpack->destination)});
    }
    return placed;
}

void merge_into(std::vector<ListChange>& lists, const ListChange& list) {
    if (ListChange* const earlier =
            find_first(lists, [&](const ListChange& other) { return other.name == list.name; })) {
        earlier->front.insert(earlier->front.begin(), list.front.begin(), list.front.end());
        append(earlier->dropped, list.dropped);
    } else {
        lists.push_back(list);
    }
}

} // namespace

VariableChanges variables_of(const Fix& steps) {
    VariableChanges all;
    for (const VariableChanges* changes : actions_of<VariableChanges>(steps)) {
        for (const auto& list : changes->lists) {
            merge_into(all.lists, list);
        }
        append(all.set, changes->set);
        append(all.unset, changes->unset);
    }
    return all;
}

Execution execute(Transaction& transaction, const Fix& steps, const Snapshot& snapshot,
                  const CollectOptions& target, const VariableScope& scope,
                  const StagedCheck& check) {
    for (const AssembleToolkit* toolkit : actions_of<AssembleToolkit>(steps)) {
        assemble_toolkit(transaction, snapshot, *toolkit);
    }
    Execution done{place_archives(transaction, steps, snapshot)};
    if (!actions_of<InstallPackages>(steps).empty() || !actions_of<RemovePackages>(steps).empty() ||
        !actions_of<InstallWheel>(steps).empty()) {
        done.package_files = change_packages(transaction, snapshot.python.value(), steps, check);
    }
    Changes files(snapshot.paths());
    for (const SetAside* aside : actions_of<SetAside>(steps)) {
        files.take_away(aside->path);
    }
    for (const MakeLink* link : actions_of<MakeLink>(steps)) {
        files.put(link->path, {Content::Kind::LinkTo, link->target});
    }
    transaction.apply(files);
    HookChange change{scope.consumer, variables_of(steps)};
    for (const BypassCopy* copy : actions_of<BypassCopy>(steps)) {
        change.bypassed.push_back(copy->path);
    }
    if (!scope.consumer.empty()) {
        extend_hook(transaction, target, change);
    } else if (!change.variables.empty()) {
        save_variables(transaction, scope.topic, change.variables);
        done.saved = std::move(change.variables);
    }
    return done;
}

} // namespace cudoctor
