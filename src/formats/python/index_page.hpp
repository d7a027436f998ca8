#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cudoctor {

struct IndexedWheel {
    std::string url;
    std::string name;
    std::string sha256;
};

/// Reads a project's page of a package index (PEP 503), whose address `page` ends in a slash. Only
/// the wheels that have a plain name and a SHA-256 are returned.
std::vector<IndexedWheel> read_index_page(std::string_view html, const std::string& page);

} // namespace cudoctor
