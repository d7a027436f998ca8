#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "apply/context.hpp"

// Through the system's curl, so that the user's proxy and certificates apply. Each function throws
// Failure.
namespace cudoctor {

/// A short document; none if the server says that it has no such thing.
std::optional<std::string> download_text(const RepairContext& context, const std::string& url);
/// Goes on with what an earlier run has left. Returns the file, whose hash is right.
std::string download_file(const RepairContext& context, const RemoteFile& remote);

} // namespace cudoctor
