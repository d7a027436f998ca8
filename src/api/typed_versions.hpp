#pragma once

#include <string_view>

#include "base/version.hpp"

// These functions parse typed versions. Invalid or ambiguous text gives an unknown Version.
namespace cudoctor::api {

/// Reads 11.8, 12, 118, cu118, cuda11.8, v11.8 or cuda12x.
Version parse_typed_cuda(std::string_view typed);
/// Reads 8.6, 86, sm_86 or compute_90a.
Version parse_typed_capability(std::string_view typed);
/// Reads 535, R535, 536.23, 53623, or Device Manager's 31.0.15.3623.
Version parse_typed_driver(std::string_view typed);
/// Reads 3.10, 3.10.12, 310, cp310 or python3.10.
Version parse_typed_python(std::string_view typed);
/// Reads 2.17 or manylinux's 2_17.
Version parse_typed_glibc(std::string_view typed);

} // namespace cudoctor::api
