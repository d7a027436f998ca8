#include "fit/platform.hpp"

#include "model/describe.hpp"
#include "rules/machine/requirements.hpp"

namespace cudoctor {

std::optional<Finding> check_platform(const System& system, const Requirements& requirements,
                                      const std::string& title, bool is_program) {
    const auto fault = judge_platform(requirements, system, is_program);
    if (!fault) {
        return std::nullopt;
    }
    Finding finding{.code = Code::PlatformUnsupported,
                    .subject = title,
                    .message = Message("inspect.other-platform").with("name", title)};
    if (fault == PlatformFault::System) {
        finding.evidence = {contrast("os", name_of(requirements.os.value()), name_of(system.os))};
    } else if (fault == PlatformFault::Glibc) {
        finding.code = Code::SystemRuntimeTooOld;
        finding.message = Message("inspect.needs-glibc").with("name", title);
        finding.evidence = {contrast_glibc(requirements.glibc, system.glibc)};
    } else {
        finding.evidence = {contrast("architecture", name_of(requirements.architecture),
                                     name_of(system.architecture))};
        if (requirements.architecture == Architecture::X86) {
            finding.code = Code::BitnessMismatch;
            finding.severity = Severity::Warning;
            finding.message = Message("inspect.is-32-bit").with("name", title);
        }
    }
    return finding;
}

std::optional<Finding> check_avx(const System& system, const Requirements& requirements,
                                 const std::string& title, Message other_build) {
    if (!lacks_avx_for(requirements, system)) {
        return std::nullopt;
    }
    return Finding{.code = Code::CpuLacksAvx,
                   .subject = title,
                   .message = Message("system.no-avx").with("framework", title),
                   .evidence = {because(Message("system.illegal-instruction"))},
                   .fix = {{Message("fix.enable-avx")},
                           {.text = std::move(other_build), .alternative = true}}};
}

} // namespace cudoctor
