#include <algorithm>

#include "base/lists.hpp"
#include "fit/requirements.hpp"
#include "model/describe.hpp"
#include "rules/files/rules.hpp"
#include "rules/machine/requirements.hpp"

namespace cudoctor {
namespace {

Interpreter interpreter_of(const Snapshot& snapshot) {
    const System& system = snapshot.system;
    Interpreter interpreter{system.os, system.architecture, system.glibc};
    if (const auto& python = snapshot.python) {
        interpreter.python = python->version;
        if (python->architecture != Architecture::Unknown) {
            interpreter.architecture = python->architecture;
        }
        const std::string mark = "python" + python->version.first(2).text() + "t";
        interpreter.free_threaded = has_text(python->program, mark) || has_text(python->site, mark);
    }
    return interpreter;
}

Evidence explain(TagFault fault, const WheelTag& tag, const Interpreter& interpreter) {
    const WheelPlatform platform = platform_of_tag(tag.platform);
    const std::string python = interpreter.python.first(2).text();
    switch (fault) {
    case TagFault::System:
        return contrast("os",
                        platform.os && platform.os != interpreter.os ? name_of(*platform.os)
                                                                     : tag.platform,
                        name_of(interpreter.os));
    case TagFault::Processor:
        return contrast("architecture", name_of(platform.architecture),
                        name_of(interpreter.architecture));
    case TagFault::Glibc:
        return contrast_glibc(platform.glibc, interpreter.glibc);
    case TagFault::Python: {
        const bool open_ended = tag.python.starts_with("py") || tag.abi == "abi3";
        const Version wanted = python_of_tag(tag.python);
        const bool cpython = wanted.known() && (open_ended || tag.python.starts_with("cp"));
        const std::string range = wanted.text() + (open_ended && wanted.size() > 1 ? "+" : "");
        return contrast("python", cpython ? range : tag.python, python);
    }
    case TagFault::Abi:
        break;
    }
    return because(Message("inspect.abi")
                       .with("abi", tag.abi)
                       .with("python", python + (interpreter.free_threaded ? "t" : "")));
}

/// Returns the reasons against the closest tag, or nothing if pip accepts one of the tags.
std::vector<Evidence> refuse_tags(const std::vector<WheelTag>& tags,
                                  const Interpreter& interpreter) {
    std::vector<Evidence> evidence;
    const auto nearest = std::ranges::min_element(
        tags, {}, [&](const WheelTag& tag) { return judge_wheel_tag(tag, interpreter).size(); });
    if (nearest != tags.end()) {
        for (const TagFault fault : judge_wheel_tag(*nearest, interpreter)) {
            evidence.push_back(explain(fault, *nearest, interpreter));
        }
    }
    return evidence;
}

/// A wheel that was renamed to pass pip's check installs, but then fails to import.
std::vector<Evidence> refuse_content(const InspectedFile& file, const Interpreter& interpreter) {
    const std::string python = interpreter.python.first(2).text();
    const bool has_extensions = std::ranges::any_of(
        file.libraries, [](const auto& library) { return !library.is_program; });
    std::vector<Evidence> evidence;
    for (const auto& [key, named, content] : file.disagreements) {
        if (key == "python" && has_extensions && !python.empty() &&
            !contains(split_words(content, ", "), python)) {
            evidence.push_back(contrast(key, content, python));
        } else if (key == "os" && content != name_of(interpreter.os)) {
            evidence.push_back(contrast(key, content, name_of(interpreter.os)));
        }
    }
    return evidence;
}

/// A Python version without a patch number may be any patch release.
bool allows_python(const std::string& specifiers, const Version& python) {
    const Dependency dependency{"python", specifiers};
    return dependency.allows(python.text()) ||
           (python.size() == 2 && dependency.allows(python.text() + ".99"));
}

std::optional<Finding> check_wheel(const InspectedFile& file, const Snapshot& snapshot) {
    const Interpreter interpreter = interpreter_of(snapshot);
    Finding finding{.code = Code::WheelIncompatible,
                    .subject = file.name,
                    .message = Message("inspect.wheel-refused").with("name", file.name),
                    .evidence = refuse_tags(file.build.tags, interpreter),
                    .fix = other_build_fix(file)};
    if (finding.evidence.empty() && !allows_python(file.requires_python, interpreter.python)) {
        finding.evidence = {contrast("python", file.requires_python, interpreter.python.text())};
    }
    if (finding.evidence.empty()) {
        finding.message = Message("inspect.wheel-renamed").with("name", file.name);
        finding.evidence = refuse_content(file, interpreter);
    }
    return finding.evidence.empty() ? std::nullopt : std::optional(std::move(finding));
}

std::optional<Finding> check_native(const InspectedFile& file, const Requirements& requirements,
                                    const System& system) {
    auto finding = check_platform(system, requirements, file.name, file.kind == FileKind::Program);
    if (finding) {
        finding->fix = other_build_fix(file);
        // A program may never load the one library of an archive that needs the newer glibc.
        if (finding->code == Code::SystemRuntimeTooOld && !file.is_binary()) {
            finding->severity = Severity::Warning;
        }
    }
    return finding;
}

} // namespace

Findings check_file_platform(const InspectedFile& file, const Snapshot& snapshot) {
    const Requirements requirements = requirements_of(file);
    Findings findings;
    add(findings, file.kind == FileKind::Wheel ? check_wheel(file, snapshot)
                                               : check_native(file, requirements, snapshot.system));
    add(findings,
        check_avx(snapshot.system, requirements, file.name, Message("inspect.fix-no-avx")));
    return findings;
}

} // namespace cudoctor
