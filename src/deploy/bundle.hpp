#pragma once

#include "deploy/bundle_plan.hpp"
#include "repair/workshop.hpp"

namespace cudoctor {

/// The request's paths are absolute. Throws Failure, with the folder left as it was.
BundlePlan create_bundle(const Workshop& shop, const BundleRequest& request);

} // namespace cudoctor
