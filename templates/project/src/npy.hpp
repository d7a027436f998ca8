#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace app {

/// A tensor in main memory, in C order.
struct Array {
    std::string type; ///< The type has NumPy's name: "float32", "int64", "uint8", "bool".
    std::vector<int> shape;
    std::vector<char> bytes;

    /// Returns an array filled with zeros.
    static Array of(const std::string& type, const std::vector<int>& shape);
    std::size_t count() const;
    /// Returns text such as "float32 [1, 3, 224, 224]".
    std::string describe() const;
};

std::string shape_text(const std::vector<int>& shape);

/// Reads C or Fortran order, in either byte order. Both functions throw std::runtime_error.
Array read_npy(const std::filesystem::path& path);
void write_npy(const std::filesystem::path& path, const Array& array);

} // namespace app
