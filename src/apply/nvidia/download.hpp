#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "apply/context.hpp"

// Downloads use the system's curl, so the user's proxy and certificates apply. They throw Failure.
namespace cudoctor {

/// Returns a short document, or nullopt if the server reports that it is not available.
std::optional<std::string> download_text(const RepairContext& context, const std::string& url);
/// Returns the size that the server states, 0 if it states none, or nullopt if it lacks the file.
std::optional<std::uint64_t> download_size_of(const RepairContext& context, const std::string& url);
/// Resumes any earlier partial download, verifies the hash if there is one, and returns the path.
std::string download_file(const RepairContext& context, const RemoteFile& remote);

} // namespace cudoctor
