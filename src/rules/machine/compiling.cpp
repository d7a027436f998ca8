// Checks the toolkit and the C++ compiler. A wheel runs without either, so no finding is an error.
#include "base/lists.hpp"
#include "fixes/machine_steps.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {
namespace {

const Package* find_compiling_package(const Snapshot& snapshot) {
    for (const auto& name : compiling_packages()) {
        if (const Package* const package =
                snapshot.python ? snapshot.python->package(name) : nullptr) {
            return package;
        }
    }
    return nullptr;
}

Message other_cuda(const Version& toolkit, const Consumer& consumer) {
    return Message("compiling.other-cuda")
        .with("toolkit", toolkit)
        .with("framework", consumer.title)
        .with("cuda", consumer.cuda);
}

std::optional<Finding> check_toolkit(const Snapshot& snapshot) {
    const Compilers& compilers = snapshot.compilers;
    const Package* const compiling = find_compiling_package(snapshot);
    const auto* consumer = find_first(snapshot.consumers, [](const Consumer& f) {
        return f.profile().compiles_extensions && f.cuda.known();
    });
    if (compilers.nvcc.empty() && compiling != nullptr && !snapshot.gpus.empty()) {
        return Finding{.code = Code::ToolkitMissing,
                       .severity = Severity::Warning,
                       .subject = "nvcc",
                       .message = Message("compiling.no-nvcc").with("package", compiling->name),
                       .evidence = {because(Message("compiling.nvcc-search"))},
                       .fix = {choose_toolkit_step(snapshot, consumer != nullptr
                                                                 ? consumer->cuda
                                                                 : snapshot.driver.cuda_level)}};
    }
    if (consumer == nullptr || !compilers.cuda.known() ||
        compilers.cuda.major() == consumer->cuda.major()) {
        return std::nullopt;
    }
    Finding finding{.code = Code::ToolkitMismatch,
                    .severity = compiling != nullptr ? Severity::Warning : Severity::Note,
                    .subject = compilers.nvcc,
                    .message = other_cuda(compilers.cuda, *consumer),
                    .evidence = {found(Message::verbatim(compilers.nvcc))}};
    if (compiling != nullptr) {
        finding.evidence.push_back(
            because(Message("compiling.runs-nvcc").with("package", compiling->name)));
        finding.fix = {choose_toolkit_step(snapshot, consumer->cuda)};
    }
    return finding;
}

FixStep other_host_compiler(const Snapshot& snapshot) {
    const Compilers& compilers = snapshot.compilers;
    if (snapshot.system.os == Os::Windows) {
        return {
            compilers.fitting_host.empty()
                ? Message("fix.install-toolset").with("version", compilers.newest_host)
                : Message("fix.use-toolset")
                      .with(
                          "version",
                          Version::parse(snapshot.paths().name(compilers.fitting_host)).first(2))};
    }
    if (compilers.fitting_host.empty() ||
        compilers.cuda < Version{11, 5}) { // NVCC_PREPEND_FLAGS needs CUDA 11.5.
        return {Message("fix.install-gcc").with("version", compilers.newest_host)};
    }
    return {Message("fix.use-gcc"), ChangeVariable{ChangeVariable::How::Set, "NVCC_PREPEND_FLAGS",
                                                   "-ccbin " + compilers.fitting_host}};
}

std::optional<Finding> check_host_compiler(const Snapshot& snapshot) {
    const Compilers& compilers = snapshot.compilers;
    const Version& version = compilers.host_version;
    if (!version.known() || !compilers.newest_host.known() ||
        (version >= compilers.oldest_host && version <= compilers.newest_host)) {
        return std::nullopt;
    }
    const std::string maker = snapshot.system.os == Os::Windows ? "MSVC " : "GCC ";
    const std::string range =
        (compilers.oldest_host.known() ? compilers.oldest_host.text() + " - " : "<= ") +
        compilers.newest_host.text();
    return Finding{.code = Code::HostCompilerUnsupported,
                   .severity = Severity::Warning,
                   .subject = compilers.host,
                   .message = Message("compiling.host-refused")
                                  .with("cuda", compilers.cuda)
                                  .with("compiler", maker + version.text()),
                   .evidence = {found(Message::verbatim(compilers.host)),
                                needs(Message("compiling.limit")
                                          .with("range", maker + range)
                                          .with("path", compilers.limits_source))},
                   .fix = {other_host_compiler(snapshot)}};
}

} // namespace

Findings check_nvcc(const Snapshot& snapshot, const Consumer& starter) {
    const LibraryCopy* const chosen = starter.libraries.front().chosen();
    const Version cuda = chosen != nullptr ? chosen->file.cuda : Version();
    if (chosen != nullptr &&
        (!cuda.known() || !starter.cuda.known() || cuda.major() == starter.cuda.major())) {
        return {};
    }
    Finding finding{.code = Code::ToolkitMissing,
                    .severity = Severity::Warning,
                    .subject = "nvcc",
                    .message = Message("compiling.nvcc-absent"),
                    .evidence = {describe_search(starter.libraries.front())},
                    .fix = {choose_toolkit_step(snapshot, starter.cuda)}};
    if (chosen != nullptr) {
        finding.code = Code::ToolkitMismatch;
        finding.message = other_cuda(cuda, starter);
        finding.evidence = {found(Message::verbatim(chosen->file.path))};
    }
    const Toolkit* const spare = find_first(snapshot.toolkits, [&](const Toolkit& toolkit) {
        return toolkit.version.known() && snapshot.toolkit_holding(toolkit.folder) != nullptr;
    });
    if (!starter.cuda.known() && spare != nullptr) {
        finding.fix = {{Message("compiling.switch").with("folder", spare->folder),
                        Manual{{"cudoctor", "use", spare->version.text()}}}};
    }
    return {std::move(finding)};
}

Findings check_compiling(const Snapshot& snapshot) {
    Findings findings;
    if (!gpus_are_obsolete(snapshot)) { // For an obsolete GPU, no other CUDA would help.
        add(findings, check_toolkit(snapshot));
        add(findings, check_host_compiler(snapshot));
    }
    return findings;
}

} // namespace cudoctor
