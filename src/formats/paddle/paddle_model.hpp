#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "base/version.hpp"

// Paddle's exported models: a graph in either of two formats, and its weights.
namespace cudoctor {

using Shape = std::vector<std::int64_t>; ///< -1 where the size is free.

struct TensorSpec {
    std::string name;
    std::string type; ///< As NumPy names it; empty for what is no dense tensor.
    Shape shape;
};

enum class GraphFormat : std::uint8_t { ProgramDesc, Pir };
constexpr auto names_of(GraphFormat /*tag*/) { return enum_names("pdmodel", "pir"); }

struct ModelGraph {
    GraphFormat format = GraphFormat::ProgramDesc;
    Version exported_by; ///< Only a .pdmodel says.
    std::vector<TensorSpec> inputs;
    std::vector<TensorSpec> outputs;
    std::vector<TensorSpec> weights; ///< By name, which is their order in the weights file.
    std::map<std::string, std::int64_t> operators;
};

constexpr std::uint64_t graph_size_limit = std::uint64_t{256} << 20U;

/// Whether a file that starts so is a PIR graph.
bool starts_like_pir(std::string_view start);
bool starts_like_pickle(std::string_view start);
/// Tells the two formats apart by content.
FileResult<ModelGraph> read_graph(const File& file);
/// The tensors of a .pdiparams file, which has no names. Their data is not read.
FileResult<std::vector<TensorSpec>> read_weights(const File& file);

/// 0 for a type that is not known.
std::uint64_t element_size(std::string_view type);
/// Of a tensor whose sizes are all fixed; the largest number if it is beyond that.
std::uint64_t byte_size(std::string_view type, const Shape& shape);
/// "[?, 3, 224, 224]"
std::string shape_text(const Shape& shape);

// These throw FormatError.
ModelGraph parse_program_desc(std::string_view bytes);
ModelGraph parse_pir(std::string_view text);
TensorSpec parse_tensor_desc(std::string_view bytes);

} // namespace cudoctor
