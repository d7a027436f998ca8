#include "collect/program/load_order.hpp"

#include <set>

namespace cudoctor {

std::vector<const LibraryUse*> in_load_order(ImageStore& images, const Consumer& consumer,
                                             const std::vector<const LibraryUse*>& wanted) {
    std::vector<const LibraryUse*> order;
    std::set<std::string> seen;
    const auto add = [&](const auto& self, const LibraryUse* use) -> void {
        if (use == nullptr || use->chosen() == nullptr || is_linux_runtime(use->name) ||
            !seen.insert(use->name).second) {
            return;
        }
        const auto& header = images.header(use->chosen()->file.path);
        for (const auto& import : header ? header->imports : Strings()) {
            self(self, consumer.library(import, images.host().paths()));
        }
        order.push_back(use);
    };
    for (const LibraryUse* use : wanted) {
        add(add, use);
    }
    return order;
}

} // namespace cudoctor
