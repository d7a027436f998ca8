#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "collect/files/contents.hpp"

namespace cudoctor {

/// This callback receives how many of a file's bytes have been read. Calls never overlap.
using Progress =
    std::function<void(const std::string& name, std::uint64_t done, std::uint64_t total)>;

/// Verifies and identifies a file. `name` is its file name, or empty if that has no meaning.
InspectedFile inspect_file(const std::string& path, const std::string& name, const File& file,
                           const Progress& progress);
/// Returns the file's SHA-256 in hex. Throws FormatError.
std::string hash_file(const File& file, const std::string& name, const Progress& progress);

} // namespace cudoctor
