// Files that each fit the machine may still not fit each other. A folder may hold several versions
// of a package, so one partner that suits is enough.
#include <functional>

#include "base/lists.hpp"
#include "fit/companions.hpp"
#include "model/describe.hpp"
#include "rules/files/rules.hpp"
#include "tables/products.hpp"

namespace cudoctor {
namespace {

using Set = std::vector<const InspectedFile*>;

Set select(Set set, const std::function<bool(const BuildFacts&)>& wanted) {
    std::erase_if(set, [&](const InspectedFile* file) { return !wanted(file->build); });
    return set;
}

Set wheels_named(const Set& set, const std::string& package) {
    return select(set, [&](const BuildFacts& build) { return build.package == package; });
}

Evidence describe_member(const InspectedFile& file) {
    std::vector<Message> facts;
    if (const std::string title = release_title(file.build); !title.empty()) {
        facts.push_back(Message::verbatim(title));
    }
    if (file.build.cuda.known()) {
        facts.push_back(describe_field("cuda", file.build.cuda.text()));
    }
    return found(
        Message("inspect.member").with("name", file.name).with("facts", Message::list(facts)));
}

Finding mismatch(const InspectedFile& file, const InspectedFile& partner, Message reason,
                 Message advice) {
    return {
        .code = Code::CompanionMismatch,
        .subject = file.name,
        .message = Message("inspect.mismatch").with("name", file.name).with("other", partner.name),
        .evidence = {describe_member(file), describe_member(partner), because(std::move(reason))},
        .fix = {{std::move(advice)}}};
}

/// Returns the name without its CUDA part, so that tensorrt-cu11-libs matches tensorrt-cu12-libs.
std::string family_of(const std::string& package) {
    Strings words = split(package, '-');
    std::erase_if(words, [](const std::string& word) {
        return word.starts_with("cu1") || word.starts_with("cuda1");
    });
    return join(words, "-");
}

Release release_of(const InspectedFile& file) {
    const BuildFacts& build = file.build;
    return {build.package, build.version, file.dependencies, build.device, build.cuda};
}

std::optional<Finding> check_companion(const InspectedFile& file, const Companion& rule,
                                       const Set& set) {
    std::optional<Finding> mildest;
    for (const InspectedFile* anchor : select(set, [&](const BuildFacts& build) {
             return family_of(build.package) == family_of(rule.anchor);
         })) {
        auto fault = judge_companion(rule, release_of(file), release_of(*anchor));
        if (!fault) {
            return std::nullopt;
        }
        if (mildest && mildest->severity > fault->severity) {
            continue;
        }
        const std::string release = release_title(anchor->build);
        mildest = mismatch(file, *anchor, std::move(fault->reason),
                           rule.same_version ? Message("inspect.fix-same-version")
                                                   .with("package", file.build.package)
                                                   .with("kept", release_title(file.build))
                                                   .with("release", release)
                                             : Message("inspect.fix-suiting")
                                                   .with("package", file.build.package)
                                                   .with("release", release));
        mildest->severity = fault->severity;
    }
    return mildest;
}

void check_companions(const Set& set, Findings& findings) {
    for (const auto& rule : companions()) {
        for (const InspectedFile* file : wheels_named(set, rule.package)) {
            add(findings, check_companion(*file, rule, set));
        }
    }
}

/// An SDK contains neither cuDNN nor TensorRT, and opens them by names with their major version.
void check_sdk(const InspectedFile& sdk, const Set& set, Findings& findings) {
    for (const auto& need :
         {std::pair("cudnn", sdk.build.cudnn), std::pair("tensorrt", sdk.build.tensorrt)}) {
        const Version& wanted = need.second;
        const Set offered = select(set, [&](const BuildFacts& build) {
            return build.product == need.first && !build.version.empty();
        });
        const Set suiting = select(offered, [&](const BuildFacts& build) {
            return Version::parse(build.version).major() == wanted.major() &&
                   !cuda_differs(build.cuda, sdk.build.cuda);
        });
        if (wanted.known() && !offered.empty() && suiting.empty()) {
            const Message release = Message("phrase.release-for-cuda")
                                        .with("title", title_of_product(need.first))
                                        .with("version", wanted)
                                        .with("cuda", sdk.build.cuda.first(1));
            findings.push_back(mismatch(*offered.back(), sdk,
                                        Message("inspect.sdk-needs").with("release", release),
                                        Message("inspect.fix-get").with("release", release)));
        }
    }
}

Finding conflict(const InspectedFile& a, const InspectedFile& b, Message message, Message advice) {
    return {.code = Code::PackageConflict,
            .severity = Severity::Warning,
            .subject = a.name,
            .message = std::move(message),
            .evidence = {describe_member(a), describe_member(b)},
            .fix = {{std::move(advice)}}};
}

void check_shared_files(const Set& set, Findings& findings) {
    for (const auto& rule : package_conflicts()) {
        const Set members = select(
            set, [&](const BuildFacts& build) { return contains(rule.packages, build.package); });
        for (const InspectedFile* file : members) {
            const Set rivals = select(members, [&](const BuildFacts& build) {
                return build.package != file->build.package &&
                       (!rule.same_major || Version::parse(build.version).major() ==
                                                Version::parse(file->build.version).major());
            });
            if (!rivals.empty()) {
                findings.push_back(conflict(*file, *rivals.front(),
                                            Message("inspect.overwrite")
                                                .with("name", file->name)
                                                .with("other", rivals.front()->name),
                                            Message("inspect.fix-only-one")
                                                .with("one", file->build.package)
                                                .with("other", rivals.front()->build.package)));
                break;
            }
        }
    }
}

void check_cuda_majors(const Set& set, Findings& findings) {
    const Set builds = select(set, [](const BuildFacts& build) { return build.cuda.known(); });
    const Set others = select(builds, [&](const BuildFacts& build) {
        return cuda_differs(build.cuda, builds.front()->build.cuda);
    });
    if (!others.empty()) {
        findings.push_back(conflict(*builds.front(), *others.front(),
                                    Message("inspect.mixed-cuda")
                                        .with("one", builds.front()->build.cuda.major())
                                        .with("other", others.front()->build.cuda.major()),
                                    Message("inspect.fix-one-cuda")));
    }
}

void check_needless_cudnn(const Set& set, const Snapshot& snapshot, Findings& findings) {
    const Set cudnn = select(set, [](const BuildFacts& build) {
        return build.product == "cudnn" && !build.package.empty();
    });
    const auto* const profile = find_first(framework_profiles(), [&](const FrameworkProfile& one) {
        return one.brings_its_libraries && (snapshot.consumer(one.id) != nullptr ||
                                            !wheels_named(set, one.gpu_package).empty());
    });
    if (snapshot.system.os != Os::Windows || cudnn.empty() || profile == nullptr) {
        return;
    }
    const Consumer* const installed = snapshot.consumer(profile->id);
    Finding finding{.code = Code::CompanionMismatch,
                    .severity = Severity::Note,
                    .subject = cudnn.front()->name,
                    .message = Message("inspect.cudnn-ignored")
                                   .with("package", cudnn.front()->build.package)
                                   .with("framework", profile->title)};
    if (installed != nullptr && installed->device == Device::Cpu) {
        finding.evidence = {found(Message("package.cpu-only")
                                      .with("framework", installed->title)
                                      .with("version", installed->version))};
    }
    findings.push_back(std::move(finding));
}

void check_gpu_present(const Set& set, Findings& findings) {
    const Set builds = select(set, [](const BuildFacts& build) {
        const FrameworkProfile& profile = profile_of(build.product);
        return build.device == Device::Cuda && profile.is_known() && !profile.serves_cpu_too;
    });
    if (builds.empty()) {
        return;
    }
    Finding finding{.code = Code::DriverMissing,
                    .severity = Severity::Warning,
                    .subject = builds.front()->name,
                    .message = Message("inspect.no-gpu"),
                    .fix = {{Message("inspect.fix-no-gpu")}}};
    for (const InspectedFile* file : builds) {
        finding.evidence.push_back(describe_member(*file));
    }
    findings.push_back(std::move(finding));
}

} // namespace

Findings check_file_set(const std::vector<InspectedFile>& files, const TargetMachine& machine) {
    Findings findings;
    Set set;
    for (const auto& file : files) {
        const bool foreign = file.build.os && file.build.os != machine.snapshot.system.os;
        if (!file.is_binary() && !file.in_pip_cache && !foreign) {
            set.push_back(&file);
        }
    }
    check_companions(set, findings);
    for (const InspectedFile* file : set) {
        if (file->kind == FileKind::Sdk) {
            check_sdk(*file, set, findings);
        }
    }
    check_shared_files(set, findings);
    if (findings.empty()) { // Any finding above describes the mismatch more precisely.
        check_cuda_majors(set, findings);
    }
    check_needless_cudnn(set, machine.snapshot, findings);
    if (machine.lacks_gpu) {
        check_gpu_present(set, findings);
    }
    return findings;
}

} // namespace cudoctor
