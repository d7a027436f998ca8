#include <algorithm>

#include "base/lists.hpp"
#include "fit/companions.hpp"
#include "model/describe.hpp"
#include "rules/libraries/libraries.hpp"

namespace cudoctor {
namespace {

bool is_cudnn_part(const LibraryUse& use) {
    return LibraryName::parse(use.name).stem.starts_with("cudnn_");
}

/// Returns why a copy on the disk does not help, or nothing if it is unrelated to this library.
std::optional<Message> explain_copy(const Snapshot& snapshot, const Consumer& consumer,
                                    const LibraryUse& use, const LibraryFile& file) {
    const Paths paths = snapshot.paths();
    const std::string name = paths.name(file.path);
    const LibraryName wanted = LibraryName::parse(wanted_file_name(snapshot, consumer, use));
    const LibraryName other = LibraryName::parse(name);
    const bool searched = std::ranges::any_of(
        use.copies, [&](const LibraryCopy& copy) { return paths.same(copy.file.path, file.path); });
    // A Linux library's unversioned link and fully versioned name need no lines of their own.
    if (searched || other.stem != wanted.stem || other.number.size() > 2 || name.ends_with(".so") ||
        file.architecture != consumer.architecture) {
        return std::nullopt;
    }
    Message described = describe_file(file, paths);
    if (other.number != wanted.number) {
        return Message("copy.other-major").with("file", described).with("name", use.name);
    }
    if (wanted.stem.starts_with("cudnn") &&
        !cudnn_fits(snapshot, consumer, file.version, file.cuda)) {
        return Message("copy.unfit").with("file", described);
    }
    if (use.name.ends_with(".so")) {
        return Message("copy.needs-link").with("file", described).with("name", use.name);
    }
    const Toolkit* const toolkit = snapshot.toolkit_holding(file.path);
    if (toolkit != nullptr && cuda_differs(toolkit->version, consumer.cuda)) {
        return Message("copy.in-other-toolkit")
            .with("file", described)
            .with("toolkit", toolkit->version);
    }
    if (snapshot.system.os == Os::Windows &&
        has_text(lower(paths.parent(file.path)) + "\\", "\\lib\\") &&
        !has_text(lower(file.path), "site-packages")) {
        return Message("copy.in-lib").with("file", described);
    }
    return Message("copy.unsearched").with("file", described);
}

void add_copies_elsewhere(const Snapshot& snapshot, const Consumer& consumer, const LibraryUse& use,
                          Finding& finding) {
    constexpr std::size_t shown_limit = 4;
    std::vector<Message> reasons;
    std::vector<Message> other_majors; // These copies matter least, so they come last.
    const Version wanted = LibraryName::parse(wanted_file_name(snapshot, consumer, use)).number;
    for (const auto& library : snapshot.libraries) {
        const Version number = LibraryName::parse(snapshot.paths().name(library.file.path)).number;
        add(number == wanted ? reasons : other_majors,
            explain_copy(snapshot, consumer, use, library.file));
    }
    append(reasons, std::move(other_majors));
    reasons.resize(std::min(reasons.size(), shown_limit));
    for (auto& reason : reasons) {
        finding.evidence.push_back(found(std::move(reason)));
    }
}

/// A missing library's own dependencies cannot be read from its file, so the tables supply them.
void add_further_needs(const Snapshot& snapshot, const Consumer& consumer, const LibraryUse& use,
                       Finding& finding) {
    const Os os = snapshot.system.os;
    const LibraryName name = LibraryName::parse(wanted_file_name(snapshot, consumer, use));
    const bool opens_cublas_lt =
        std::ranges::any_of(consumer.libraries, [](const LibraryUse& other) {
            return other.by_name && other.feature == Feature::Gpu &&
                   LibraryName::parse(other.name).stem == "cublaslt";
        });
    if (name.stem == "cublas" && consumer.cuda >= Version{11} && !opens_cublas_lt) {
        finding.evidence.push_back(
            needs(Message("library.with")
                      .with("names", library_file_for_cuda("cublasLt", consumer.cuda, os))));
    }
    if (name.stem != "cudnn" || !consumer.cudnn.known() || !consumer.cuda.known()) {
        return;
    }
    finding.evidence.push_back(needs(Message("library.wanted-cudnn")
                                         .with("version", consumer.cudnn.first(2))
                                         .with("major", consumer.cudnn.major())
                                         .with("cuda", consumer.cuda.major())));
    Strings parts;
    for (const auto& part : cudnn_layout(name.number.major()).parts) {
        if (!part.optional) {
            parts.push_back(library_file_name(part.stem, name.number.text(), os));
        }
    }
    if (!parts.empty()) {
        finding.evidence.push_back(needs(Message("library.with").with("names", parts)));
    }
    if (os == Os::Windows && name.number.major() == 8) {
        finding.evidence.push_back(needs(Message("library.perhaps-zlib")));
    }
    if (const auto& remark = consumer.profile().on_missing_windows_cudnn;
        remark && os == Os::Windows && name.number.major() > 7) {
        finding.evidence.push_back(because(*remark));
    }
}

void state_the_lack(const Consumer& consumer, const LibraryUses& group, Finding& finding) {
    const LibraryUse& use = *group.front();
    Strings names;
    for (const LibraryUse* member : group) {
        names.push_back(member->name);
    }
    if (const LibraryCopy* const damaged = use.find(Verdict::Damaged)) {
        finding.message = Message("library.damaged")
                              .with("framework", consumer.title)
                              .with("path", damaged->file.path);
    } else if (const LibraryCopy* const foreign = use.find(Verdict::WrongArchitecture)) {
        finding.code = Code::BitnessMismatch;
        finding.message =
            Message("library.wrong-architecture")
                .with("name", use.name)
                .with("found", Message::of("architecture", foreign->file.architecture))
                .with("wanted", Message::of("architecture", consumer.architecture));
    } else if (is_cudnn_part(use)) {
        finding.message = Message("library.parts-missing").with("names", names);
    } else if (is_essential(use.feature)) {
        finding.message =
            Message("library.missing").with("framework", consumer.title).with("name", use.name);
    } else {
        finding.message = Message("library.missing-for")
                              .with("framework", consumer.title)
                              .with("name", use.name)
                              .with("feature", Message::of("feature", use.feature));
    }
    if (is_vc_runtime(use.name) && use.copies.empty()) {
        finding.code = Code::VcRuntimeMissing;
    }
}

LibraryFault describe_lack(const Snapshot& snapshot, const Consumer& consumer,
                           const LibraryUses& group) {
    const LibraryUse& use = *group.front();
    const Paths paths = snapshot.paths();
    Finding finding{.code = Code::LibraryMissing,
                    .severity = is_essential(use.feature) ? Severity::Error : Severity::Warning,
                    .subject = use.name};
    state_the_lack(consumer, group, finding);
    if (!use.by_name) {
        finding.evidence.push_back(
            because(Message("library.imported-by").with("path", use.needed_by)));
    } else if (component_of(paths.name(use.needed_by)) != nullptr) {
        finding.evidence.push_back(
            because(Message("library.opened-by").with("path", use.needed_by)));
    }
    if (is_cudnn_part(use) && !is_essential(use.feature)) {
        finding.evidence.push_back(because(
            Message("library.only-for").with("feature", Message::of("feature", use.feature))));
    }
    finding.evidence.push_back(describe_search(use));
    if (consumer.is_store_app) {
        finding.evidence.push_back(because(Message("library.store-skips-path")));
    }
    for (const auto& copy : use.copies) {
        finding.evidence.push_back(describe_copy(copy, paths));
    }
    if (!use.owner.empty()) {
        finding.evidence.push_back(
            because(Message("library.came-with").with("package", use.owner)));
    }
    if (const auto& remark = consumer.profile().on_missing_library;
        remark && use.feature == Feature::Gpu && use.by_name) {
        finding.evidence.push_back(because(*remark));
    }
    add_copies_elsewhere(snapshot, consumer, use, finding);
    if (use.owner.empty() && (use.by_name || component_of(use.name) == find_component("cudnn"))) {
        add_further_needs(snapshot, consumer, use, finding);
    }
    return {std::move(finding), &use};
}

} // namespace

LibraryFaults find_missing_libraries(const Snapshot& snapshot, const Consumer& consumer) {
    std::vector<LibraryUses> groups;
    for (const auto& use : consumer.libraries) {
        // Programs delay-load libraries that they can do without, such as parts of Windows.
        const bool optional = use.feature == Feature::Delayed && component_of(use.name) == nullptr;
        if (use.chosen() != nullptr || use.find(Verdict::Unreadable) != nullptr || optional) {
            continue;
        }
        // The absent parts of cuDNN are one fault.
        const auto absent_part = [](const LibraryUse& u) {
            return is_cudnn_part(u) && u.copies.empty();
        };
        LibraryUses* const parts = find_first(
            groups, [&](const LibraryUses& group) { return absent_part(*group.front()); });
        if (absent_part(use) && parts != nullptr) {
            parts->push_back(&use);
        } else {
            groups.push_back({&use});
        }
    }
    LibraryFaults faults;
    for (auto& group : groups) {
        std::ranges::stable_partition(
            group, [](const LibraryUse* use) { return is_essential(use->feature); });
        faults.push_back(describe_lack(snapshot, consumer, group));
    }
    return faults;
}

} // namespace cudoctor
