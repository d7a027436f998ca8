#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "base/version.hpp"

// An exported Paddle model is a graph, in one of two formats, and its weights.
namespace cudoctor {

using Shape = std::vector<std::int64_t>; ///< A dynamic dimension is -1.

struct TensorSpec {
    std::string name;
    std::string type; ///< The type has NumPy's name. It is empty unless the tensor is dense.
    Shape shape;
};

enum class GraphFormat : std::uint8_t { ProgramDesc, Pir };
constexpr auto names_of(GraphFormat /*tag*/) { return enum_names("pdmodel", "pir"); }

struct ModelGraph {
    GraphFormat format = GraphFormat::ProgramDesc;
    Version exported_by; ///< Only a .pdmodel records the Paddle version.
    std::vector<TensorSpec> inputs;
    std::vector<TensorSpec> outputs;
    std::vector<TensorSpec> weights; ///< The weights are sorted by name, as in the weights file.
    std::map<std::string, std::int64_t> operators;
};

constexpr std::uint64_t graph_size_limit = std::uint64_t{256} << 20U;

bool starts_like_pir(std::string_view start);
bool starts_like_pickle(std::string_view start);
/// Detects the graph's format from the content.
FileResult<ModelGraph> read_graph(const File& file);
/// Lists the tensors of a .pdiparams file without reading their data. The file stores no names.
FileResult<std::vector<TensorSpec>> read_weights(const File& file);

/// Returns the size in bytes, or 0 for an unknown type.
std::uint64_t element_size(std::string_view type);
/// Every dimension of `shape` must be fixed. On overflow, the result is the largest number.
std::uint64_t byte_size(std::string_view type, const Shape& shape);
/// Formats a shape as "[?, 3, 224, 224]".
std::string shape_text(const Shape& shape);

// These functions throw FormatError.
ModelGraph parse_program_desc(std::string_view bytes);
ModelGraph parse_pir(std::string_view text);
TensorSpec parse_tensor_desc(std::string_view bytes);

} // namespace cudoctor
