#pragma once

#include "apply/context.hpp"
#include "deploy/bundle/plan.hpp"

namespace cudoctor {

/// The request's paths are absolute. Throws Failure, with the folder left as it was.
BundlePlan create_bundle(const RepairContext& context, const BundleRequest& request);

} // namespace cudoctor
