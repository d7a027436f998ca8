// A .pdmodel is the protobuf message ProgramDesc of paddle/fluid/framework/framework.proto. We read
// only a dozen of its fields, which takes less code than generated classes and their runtime.
#include <utility>

#include <protozero/pbf_reader.hpp>

#include "formats/paddle/paddle_model.hpp"
#include "formats/reader.hpp"

namespace cudoctor {
namespace {

struct Field {
    std::uint64_t value = 0;
    std::string_view bytes;
    bool has_bytes = false;
};

/// Converts protozero's exceptions to FormatError, which the callers turn into a result.
auto guard_wire_format(auto read) {
    try {
        return read();
    } catch (const protozero::end_of_buffer_exception&) {
        throw FormatError(FileError::Truncated);
    } catch (const protozero::exception&) {
        throw FormatError(FileError::Malformed);
    }
}

std::uint64_t take_varint(std::string_view& rest) {
    const char* position = rest.data();
    const std::uint64_t value = guard_wire_format(
        [&] { return protozero::decode_varint(&position, rest.data() + rest.size()); });
    rest.remove_prefix(static_cast<std::size_t>(position - rest.data()));
    return value;
}

template <typename Visit>
void for_each_field(std::string_view message, protozero::pbf_tag_type number, Visit visit) {
    guard_wire_format([&] {
        for (protozero::pbf_reader reader(message.data(), message.size()); reader.next(number);) {
            if (reader.wire_type() == protozero::pbf_wire_type::varint) {
                visit(Field{.value = reader.get_uint64()});
            } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
                const protozero::data_view bytes = reader.get_view();
                visit(Field{.bytes = {bytes.data(), bytes.size()}, .has_bytes = true});
            } else {
                reader.skip();
            }
        }
    });
}

/// An absent field reads as zero or empty.
Field field_of(std::string_view message, protozero::pbf_tag_type number) {
    Field last;
    for_each_field(message, number, [&](const Field& field) { last = field; });
    return last;
}

std::string type_name(std::uint64_t number) {
    static const std::map<std::uint64_t, std::string> names{
        {0, "bool"},           {1, "int16"},       {2, "int32"},      {3, "int64"},
        {4, "float16"},        {5, "float32"},     {6, "float64"},    {20, "uint8"},
        {21, "int8"},          {22, "bfloat16"},   {23, "complex64"}, {24, "complex128"},
        {32, "float8_e4m3fn"}, {33, "float8_e5m2"}};
    const auto found = names.find(number);
    return found == names.end() ? "" : found->second;
}

using Variables = std::map<std::string, TensorSpec, std::less<>>;

void read_variable(std::string_view variable, Variables& variables, ModelGraph& graph) {
    enum Kind : std::uint8_t { Dense = 7, Feed = 9, Fetch = 10, Raw = 17 };
    const std::string_view type = field_of(variable, 2).bytes;
    const std::uint64_t kind = field_of(type, 1).value;
    TensorSpec tensor = kind == Dense
                            ? parse_tensor_desc(field_of(field_of(type, 3).bytes, 1).bytes)
                            : TensorSpec();
    tensor.name = field_of(variable, 1).bytes;
    const bool persistable = field_of(variable, 3).value != 0;
    if (persistable && kind != Feed && kind != Fetch && kind != Raw) {
        graph.weights.push_back(tensor);
    }
    variables[tensor.name] = tensor;
}

/// Maps the "col" attribute of each feed or fetch operator to the name of its variable.
using Ends = std::multimap<std::uint64_t, std::string_view>;

/// `side` is the field number of the operator's inputs or of its outputs.
void note_end(std::string_view operation, protozero::pbf_tag_type side, Ends& ends) {
    std::uint64_t column = 0;
    for_each_field(operation, 4, [&](const Field& attribute) {
        if (field_of(attribute.bytes, 1).bytes == "col") {
            column = field_of(attribute.bytes, 3).value;
        }
    });
    ends.emplace(column, field_of(field_of(operation, side).bytes, 2).bytes);
}

std::vector<TensorSpec> tensors_at(const Ends& ends, const Variables& variables) {
    std::vector<TensorSpec> tensors;
    for (const auto& [column, name] : ends) {
        const auto found = variables.find(name);
        tensors.push_back(found != variables.end() ? found->second : TensorSpec{std::string(name)});
    }
    return tensors;
}

void read_main_block(std::string_view block, ModelGraph& graph) {
    Variables variables;
    for_each_field(block, 3,
                   [&](const Field& variable) { read_variable(variable.bytes, variables, graph); });
    Ends fed;
    Ends fetched;
    for_each_field(block, 4, [&](const Field& operation) {
        const std::string_view type = field_of(operation.bytes, 3).bytes;
        if (type == "feed") {
            note_end(operation.bytes, 2, fed);
        } else if (type == "fetch") {
            note_end(operation.bytes, 1, fetched);
        }
    });
    graph.inputs = tensors_at(fed, variables);
    graph.outputs = tensors_at(fetched, variables);
}

} // namespace

TensorSpec parse_tensor_desc(std::string_view bytes) {
    constexpr std::size_t rank_limit = 64;
    TensorSpec tensor{.type = type_name(field_of(bytes, 1).value)};
    const auto add = [&](std::uint64_t extent) {
        require(tensor.shape.size() < rank_limit);
        tensor.shape.push_back(static_cast<std::int64_t>(extent));
    };
    for_each_field(bytes, 2, [&](Field extent) {
        if (!extent.has_bytes) {
            add(extent.value);
        }
        while (!extent.bytes.empty()) {
            add(take_varint(extent.bytes));
        }
    });
    return tensor;
}

ModelGraph parse_program_desc(std::string_view bytes) {
    // The format has no magic number, but a file starts with a block whose first field is index 0.
    std::string_view first = bytes;
    require(take_varint(first) == 0x0A, FileError::WrongFormat);
    take_varint(first);
    require(first.starts_with(std::string_view("\x08\0", 2)), FileError::WrongFormat);

    ModelGraph graph;
    bool is_main = true;
    for_each_field(bytes, 1, [&](const Field& block) {
        if (std::exchange(is_main, false)) {
            read_main_block(block.bytes, graph);
        }
        for_each_field(block.bytes, 4, [&](const Field& operation) {
            ++graph.operators[std::string(field_of(operation.bytes, 3).bytes)];
        });
    });
    // The number 2006002 means 2.6.2. A development build writes 0.
    const std::uint64_t release = field_of(field_of(bytes, 4).bytes, 1).value;
    if (release >= 1000000 && release < 100000000) {
        const auto number = static_cast<int>(release);
        graph.exported_by = {number / 1000000, number / 1000 % 1000, number % 1000};
    }
    return graph;
}

} // namespace cudoctor
