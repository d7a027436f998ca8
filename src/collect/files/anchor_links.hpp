#pragma once

#include "model/inspection.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Looks up what each add-on imports from its anchor in the anchor's installed libraries.
/// `snapshot` must describe this host.
void link_with_anchors(const Host& host, const Snapshot& snapshot, Inspection& inspection);

} // namespace cudoctor
