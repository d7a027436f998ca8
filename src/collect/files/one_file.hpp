#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "collect/files/contents.hpp"

namespace cudoctor {

/// Told how many of a file's bytes have been read; by one thread at a time.
using Progress =
    std::function<void(const std::string& name, std::uint64_t done, std::uint64_t total)>;

/// Verifies and identifies a file. `name` is what it goes by; empty if that says nothing.
InspectedFile inspect_file(const std::string& path, const std::string& name, const File& file,
                           const Progress& progress);
/// Its SHA-256 in hex. Throws FormatError.
std::string hash_file(const File& file, const std::string& name, const Progress& progress);

} // namespace cudoctor
