// Paddle Inference on Windows cannot open a model whose path is not ASCII.
#include <algorithm>

#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

Findings check_model_folder(const Snapshot& snapshot) {
    if (snapshot.system.os != Os::Windows) {
        return {};
    }
    for (const auto& [package, framework, name] : model_stores()) {
        if (snapshot.consumer(framework) == nullptr ||
            snapshot.python.value().package(package) == nullptr) {
            continue;
        }
        const Variable* const variable = snapshot.system.variable(name);
        const std::string& folder = variable != nullptr ? variable->value : snapshot.system.home;
        // Only the first match counts: PaddleOCR 3 uses the folder of PaddleX, which comes first.
        if (std::ranges::all_of(folder, is_ascii)) {
            return {};
        }
        return {{.code = Code::NonAsciiPath,
                 .severity = Severity::Warning,
                 .subject = folder,
                 .message = Message("system.non-ascii-models").with("package", package),
                 .evidence = {found(Message::verbatim(folder))},
                 .fix = {{Message("fix.ascii-model-folder").with("name", name),
                          ChangeVariable{ChangeVariable::How::Set, name,
                                         R"(C:\ProgramData\paddle-models)"}}}}};
    }
    return {};
}

} // namespace cudoctor
