#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

std::optional<Finding> check_avx(const Snapshot& snapshot, const Framework& framework) {
    if (!snapshot.system.lacks_avx || !framework.needs_avx) {
        return std::nullopt;
    }
    return Finding{
        .code = Code::CpuLacksAvx,
        .subject = framework.package.empty() ? framework.module : framework.package,
        .message = Message("system.no-avx").with("framework", framework.title),
        .evidence = {because(Message("system.illegal-instruction"))},
        .fix = {{Message("fix.enable-avx")},
                {.text = framework.id == FrameworkId::Paddle
                             ? Message("fix.paddle-without-avx")
                             : Message("fix.build-without-avx").with("framework", framework.title),
                 .alternative = true}}};
}

} // namespace cudoctor
