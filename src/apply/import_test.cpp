#include "apply/import_test.hpp"

#include "base/lists.hpp"

namespace cudoctor {
namespace {

void add_names(const Snapshot& snapshot, const Finding& finding, Strings& names) {
    Strings candidates = finding.packages;
    append(candidates, {finding.consumer, finding.packages.empty() ? finding.subject : ""});
    for (const auto& name : candidates) {
        const FrameworkProfile* const framework = framework_of_package(name);
        const std::string& id = framework != nullptr ? framework->id : name;
        const Consumer* const consumer = snapshot.consumer(id);
        const Package* const package = snapshot.python.value().package(name);
        if (consumer != nullptr ? !consumer->module.empty()
                                : package != nullptr && !package->modules.empty()) {
            add_once(names, consumer != nullptr ? id : name);
        }
    }
}

} // namespace

Strings imports_to_test(const Snapshot& snapshot, const Finding& finding) {
    Strings names;
    if (!snapshot.python || finding.code == Code::ArchiveCorrupt) {
        return names;
    }
    add_names(snapshot, finding, names);
    // A variable or one of NVIDIA's wheels concerns every framework.
    for (const auto& consumer : names.empty() ? snapshot.consumers : std::vector<Consumer>()) {
        append(names, consumer.module.empty() ? Strings() : Strings{consumer.id});
    }
    return names;
}

Strings titles_of_imports(const Snapshot& snapshot, const Strings& names) {
    Strings titles;
    for (const auto& name : names) {
        const Consumer* const consumer = snapshot.consumer(name);
        titles.push_back(consumer != nullptr ? consumer->title : name);
    }
    return titles;
}

} // namespace cudoctor
