#pragma once

#include "api/session.hpp"
#include "deploy/bundle/bundle.hpp"
#include "deploy/project/new.hpp"
#include "render/deployment.hpp"

// These functions only fill one folder, so they ask for no approval and keep no journal.
namespace cudoctor::api {

Result<Creation> make_project(const Session& session, const ProjectRequest& request);
/// The request's paths may be relative. With `lists_files`, the summary names every file.
Result<Creation> make_bundle(const Session& session, BundleRequest request, bool lists_files);

} // namespace cudoctor::api
