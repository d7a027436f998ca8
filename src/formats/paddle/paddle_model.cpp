#include "formats/paddle/paddle_model.hpp"

#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "formats/byte_source.hpp"

namespace cudoctor {
namespace {

/// Paddle's JSON reader accepts a UTF-8 byte-order mark, but no other encoding.
std::string_view without_mark(std::string_view text) {
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// Advances `at` past the tensor.
TensorSpec read_stored_tensor(Reader& reader, std::uint64_t& at) {
    constexpr std::uint64_t level_limit = 64;
    constexpr std::uint64_t description_limit = 4096;
    const auto skip = [&](std::uint64_t size) {
        require(reader.holds({at, size}), FileError::Truncated);
        at += size;
        return at - size;
    };
    const FileError foreign = at == 0 ? FileError::WrongFormat : FileError::Malformed;
    require(reader.u32(skip(4)) == 0, foreign);
    const std::uint64_t levels = reader.u64(skip(8));
    require(levels <= level_limit, foreign);
    for (std::uint64_t level = 0; level < levels; ++level) {
        skip(reader.u64(skip(8)));
    }
    require(reader.u32(skip(4)) == 0, foreign);
    const std::uint64_t size = reader.u32(skip(4));
    require(size > 0 && size <= description_limit, foreign);
    TensorSpec tensor = parse_tensor_desc(reader.bytes({skip(size), size}));
    require(std::ranges::all_of(tensor.shape, [](std::int64_t extent) { return extent >= 0; }));
    // A tensor of an unknown type has an unknown length, so the next tensor cannot be found.
    require(!tensor.type.empty(), FileError::TooLarge);
    skip(byte_size(tensor.type, tensor.shape));
    return tensor;
}

} // namespace

bool starts_like_pir(std::string_view start) {
    return trim(without_mark(start)).starts_with('{') && has_text(start, "\"base_code\"");
}

bool starts_like_pickle(std::string_view start) {
    return start.size() > 2 && start[0] == '\x80' && start[1] >= 2 && start[1] <= 5;
}

FileResult<ModelGraph> read_graph(const File& file) {
    return guarded([&] {
        require(file.size() <= graph_size_limit, FileError::TooLarge);
        require(file.size() > 0, FileError::Truncated);
        std::string bytes(file.size(), '\0');
        require(file.read_at(0, bytes), FileError::ReadFailed);
        const bool pir = starts_like_pir(std::string_view(bytes).substr(0, 4096));
        ModelGraph graph = pir ? parse_pir(without_mark(bytes)) : parse_program_desc(bytes);
        std::ranges::stable_sort(graph.weights, {}, &TensorSpec::name);
        const auto repeated = std::ranges::unique(graph.weights, {}, &TensorSpec::name);
        graph.weights.erase(repeated.begin(), repeated.end());
        return graph;
    });
}

FileResult<std::vector<TensorSpec>> read_weights(const File& file) {
    constexpr std::size_t count_limit = 1000000;
    return guarded([&] {
        Reader reader(view_of(file));
        std::vector<TensorSpec> tensors;
        for (std::uint64_t at = 0; at < reader.size();) {
            require(tensors.size() < count_limit, FileError::TooLarge);
            tensors.push_back(read_stored_tensor(reader, at));
        }
        return tensors;
    });
}

std::uint64_t element_size(std::string_view type) {
    const std::size_t digits = std::min(type.find_first_of("123456789"), type.size());
    const int bits = type == "bool" ? 8 : Version::parse(type.substr(digits)).major();
    return static_cast<std::uint64_t>(bits) / 8;
}

std::uint64_t byte_size(std::string_view type, const Shape& shape) {
    std::uint64_t size = element_size(type);
    for (const std::int64_t extent : shape) {
        const auto factor = static_cast<std::uint64_t>(extent);
        constexpr auto most = std::numeric_limits<std::uint64_t>::max();
        size = factor != 0 && size > most / factor ? most : size * factor;
    }
    return size;
}

std::string shape_text(const Shape& shape) {
    Strings extents;
    for (const std::int64_t extent : shape) {
        extents.push_back(extent < 0 ? "?" : std::to_string(extent));
    }
    return "[" + join(extents, ", ") + "]";
}

} // namespace cudoctor
