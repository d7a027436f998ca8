#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

std::optional<Finding> check_python_bitness(const Snapshot& snapshot) {
    if (!snapshot.python || snapshot.python->architecture != Architecture::X86 ||
        (snapshot.consumers.empty() && snapshot.gpus.empty())) {
        return std::nullopt;
    }
    const Python& python = *snapshot.python;
    return Finding{.code = Code::BitnessMismatch,
                   .severity = snapshot.consumers.empty() ? Severity::Warning : Severity::Error,
                   .subject = python.executable,
                   .message = Message("python.32-bit"),
                   .evidence = {found(Message("python.program-is")
                                          .with("path", python.program)
                                          .with("architecture",
                                                Message::of("architecture", python.architecture)))},
                   .fix = {{Message("fix.64-bit-python")}}};
}

} // namespace cudoctor
