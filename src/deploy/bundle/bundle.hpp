#pragma once

#include "apply/context.hpp"
#include "deploy/bundle/plan.hpp"

namespace cudoctor {

/// The request's paths must be absolute. Throws Failure and leaves the folder unchanged on error.
BundlePlan create_bundle(const RepairContext& context, const BundleRequest& request);

} // namespace cudoctor
