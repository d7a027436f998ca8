#include "model/deployment.hpp"

#include <algorithm>

namespace cudoctor {

Message describe_ranges(const std::vector<GpuRange>& ranges) {
    std::vector<Message> parts;
    for (const auto& [from, to, ptx] : ranges) {
        const std::string last = to.minor() == 9 ? to.first(1).text() + ".x" : to.text();
        Message span = to.known() ? Message("bundle.range").with("from", from).with("to", last)
                                  : Message("bundle.open-range").with("from", from);
        span = from == to ? Message::verbatim(from.text()) : span;
        parts.push_back(ptx ? Message("bundle.through-ptx").with("range", span) : span);
    }
    return Message("bundle.capabilities")
        .with("ranges", parts.empty() ? Message("summary.none") : Message::list(parts));
}

std::optional<MachineNeeds> needs_of(const Deployment& deployment) {
    if (deployment.manifest || !deployment.sdk) {
        return deployment.manifest ? std::optional(deployment.manifest->needs) : std::nullopt;
    }
    const BuildFacts& build = deployment.sdk->build;
    const bool tensorrt = deployment.values() != nullptr && deployment.values()->tensorrt;
    return MachineNeeds{.os = build.os.value_or(Os::Linux),
                        .architecture = build.architecture,
                        .glibc = build.glibc,
                        .avx = build.avx.value_or(false),
                        .uses_gpu = build.device == Device::Cuda,
                        .imports_driver =
                            std::ranges::any_of(deployment.sdk->needs, is_driver_library),
                        .cuda = build.cuda,
                        .gpus = gpu_ranges({{{deployment.sdk->code.targets}},
                                            build.cuda,
                                            build.cudnn,
                                            tensorrt ? build.tensorrt : Version()})};
}

} // namespace cudoctor
