#pragma once

#include <optional>
#include <string>

#include "model/inspection.hpp"

namespace cudoctor {

/// Decodes the name of one of NVIDIA's installers, with its ending. See data/products.toml.
std::optional<DecodedName> decode_installer(const std::string& file_name);

} // namespace cudoctor
