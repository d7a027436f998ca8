// Intel's OpenMP runtime ends the process with "OMP: Error #15" when a second copy of it starts.
#include "base/lists.hpp"
#include "model/describe.hpp"
#include "rules/rules.hpp"

namespace cudoctor {

Findings check_openmp(const Snapshot& snapshot) {
    const Paths paths = snapshot.paths();
    const Variable* const waiver = snapshot.system.variable("KMP_DUPLICATE_LIB_OK");
    if (!snapshot.python || snapshot.python->mkl_openmp.empty() ||
        (waiver != nullptr &&
         contains(Strings{"true", "1", "on", "yes"}, lower(trim(waiver->value))))) {
        return {};
    }
    const Python& python = *snapshot.python;
    for (const auto& consumer : snapshot.consumers) {
        const auto* own = find_first(consumer.libraries, [&](const LibraryUse& use) {
            return is_strict_openmp(use.name) && use.chosen() != nullptr &&
                   !paths.same(use.chosen()->file.path, python.mkl_openmp);
        });
        if (own != nullptr) {
            return {{.code = Code::OpenmpDuplicate,
                     .severity = Severity::Warning,
                     .subject = own->name,
                     .message = Message("system.two-openmps").with("framework", consumer.title),
                     .evidence = {found(Message("system.openmp-of")
                                            .with("path", own->chosen()->file.path)
                                            .with("user", consumer.title)),
                                  found(Message("system.openmp-of")
                                            .with("path", python.mkl_openmp)
                                            .with("user", "NumPy (MKL)")),
                                  because(Message("system.openmp-waiver"))},
                     .fix = {{Message("fix.numpy-without-mkl"),
                              Manual{{"conda", "install", "--prefix", python.prefix,
                                      "blas=*=openblas"}}}}}};
        }
    }
    return {};
}

} // namespace cudoctor
