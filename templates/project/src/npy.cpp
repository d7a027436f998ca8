// The format: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
#include "npy.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <stdexcept>
#include <string_view>

#include "platform.hpp"

namespace app {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// NumPy's letter and size for each type.
const std::map<std::string, std::string>& type_codes() {
    static const std::map<std::string, std::string> codes{
        {"float16", "f2"}, {"float32", "f4"}, {"float64", "f8"}, {"int8", "i1"}, {"int16", "i2"},
        {"int32", "i4"},   {"int64", "i8"},   {"uint8", "u1"},   {"bool", "b1"}};
    return codes;
}

std::size_t width_of(const std::string& type) {
    return static_cast<std::size_t>(type_codes().at(type)[1] - '0');
}

/// Returns the text after the key's colon.
std::string value_of(const std::string& header, const std::string& key) {
    const std::size_t value = header.find_first_not_of(": ", header.find(':', header.find(key)));
    return value == std::string::npos ? "" : header.substr(value);
}

std::vector<int> parse_shape(const std::string& value) {
    if (value.rfind('(', 0) != 0) {
        throw std::runtime_error("its header is damaged");
    }
    const std::string tuple = value.substr(0, value.find(')'));
    std::vector<int> shape;
    for (std::size_t at = tuple.find_first_of("0123456789"); at != std::string::npos;
         at = tuple.find_first_of("0123456789", tuple.find(',', at))) {
        const long long size = std::strtoll(&tuple[at], nullptr, 10);
        if (size > INT_MAX) {
            throw std::runtime_error("it is too large");
        }
        shape.push_back(static_cast<int>(size));
    }
    return shape;
}

void from_fortran_order(Array& array) {
    const std::size_t width = width_of(array.type);
    const std::vector<char> source = array.bytes;
    for (std::size_t from = 0; from < source.size() / width; ++from) {
        std::size_t to = 0;
        std::size_t rest = from;
        for (const int extent : array.shape) {
            const auto size = static_cast<std::size_t>(extent);
            to = to * size + rest % size;
            rest /= size;
        }
        std::copy_n(&source[from * width], width, &array.bytes[to * width]);
    }
}

Array parse_npy(const std::string& file) {
    if (file.size() < 12 || file.rfind(magic, 0) != 0) {
        throw std::runtime_error("it is no .npy file; save it with numpy.save");
    }
    const std::size_t start = file[6] == 1 ? 10 : 12;
    std::size_t length = 0;
    for (std::size_t at = start; at > 8; --at) {
        length = length * 256 + static_cast<unsigned char>(file[at - 1]);
    }
    const std::string header = file.substr(start, length);
    const std::string description = value_of(header, "descr") + "     "; // An example is '<f4'.
    const auto type = std::find_if(type_codes().begin(), type_codes().end(), [&](const auto& row) {
        return description.substr(2, 3) == row.second + description[0];
    });
    if (type == type_codes().end()) {
        throw std::runtime_error("its type is none that a model takes");
    }
    Array array{type->first, parse_shape(value_of(header, "shape")), {}};
    const std::size_t width = width_of(array.type);
    if (header.size() < length || (file.size() - start - length) / width < array.count()) {
        throw std::runtime_error("it is cut short");
    }
    const char* const data = file.data() + start + length;
    array.bytes.assign(data, data + array.count() * width);
    for (std::size_t at = 0; description[1] == '>' && at < array.bytes.size(); at += width) {
        std::reverse(&array.bytes[at], &array.bytes[at] + width);
    }
    if (value_of(header, "fortran_order").rfind("True", 0) == 0) {
        from_fortran_order(array);
    }
    return array;
}

} // namespace

Array Array::of(const std::string& type, const std::vector<int>& shape) {
    Array array{type, shape, {}};
    array.bytes.resize(array.count() * width_of(type));
    return array;
}

std::size_t Array::count() const {
    std::size_t product = 1;
    for (const int extent : shape) {
        const auto size = static_cast<std::size_t>(extent);
        if (size != 0 && product > SIZE_MAX / 8 / size) {
            throw std::runtime_error("the shape " + shape_text(shape) + " is too large");
        }
        product *= size;
    }
    return product;
}

std::string Array::describe() const { return type + " " + shape_text(shape); }

std::string shape_text(const std::vector<int>& shape) {
    std::string text;
    for (const int size : shape) {
        text += (text.empty() ? "" : ", ") + std::to_string(size);
    }
    return "[" + text + "]";
}

Array read_npy(const std::filesystem::path& path) {
    const std::string file = read_file(path);
    try {
        return parse_npy(file);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot use " + path.u8string() + ": " + error.what());
    }
}

void write_npy(const std::filesystem::path& path, const Array& array) {
    std::string header =
        "{'descr': '<" + type_codes().at(array.type) + "', 'fortran_order': False, 'shape': (";
    for (const int size : array.shape) {
        header += std::to_string(size) + ", ";
    }
    header += "), }";
    constexpr std::size_t alignment = 64;
    header.append(alignment - 1 - (header.size() + 10) % alignment, ' ') += '\n';

    std::ofstream file(path, std::ios::binary);
    file << magic << '\1' << '\0' << static_cast<char>(header.size() % 256)
         << static_cast<char>(header.size() / 256) << header;
    file.write(array.bytes.data(), static_cast<std::streamsize>(array.bytes.size()));
    file.close();
    if (!file) {
        throw std::runtime_error("cannot write " + path.u8string());
    }
}

} // namespace app
