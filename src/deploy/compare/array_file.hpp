#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/message.hpp"
#include "formats/archive/zip.hpp"
#include "formats/arrays/number_text.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// An array's values are read from its file on demand. Only a text file is loaded into memory.
struct StoredArray {
    enum class Form : std::uint8_t { Npy, Raw, Text };
    Form form = Form::Npy;
    ArrayLayout layout; ///< A raw array has no type or shape until `settle_layouts` gives it one.
    std::string path;
    std::unique_ptr<File> file;
    NumberText text;

    /// Reads consecutive elements in the order in which they are stored. Throws FormatError.
    void read(std::uint64_t first, std::span<ArrayValue> values) const;
};

/// An ArrayFile is an output file to compare. Only an .npz holds more than one array.
class ArrayFile {
public:
    static Result<ArrayFile> open(const Host& host, const std::string& path);

    /// Returns the names of the arrays in an .npz, and one empty name for any other file.
    Strings names() const;
    /// The array reads from this object, which must outlive it.
    Result<StoredArray> array(const std::string& name) const;

private:
    ArrayFile(const Host& host, std::string path) : host_(&host), path_(std::move(path)) {}

    Result<StoredArray> member(const ZipEntry& entry) const;

    const Host* host_;
    std::string path_;
    std::unique_ptr<File> file_;
    std::string start_;
    std::optional<std::vector<ZipEntry>> members_;
};

bool has_array_ending(const std::string& name);

/// Gives a raw array its type, and gives a raw or text array the other side's shape. `raw_type` is
/// the value of --dtype, or empty. Fails if the type cannot be determined.
Result<void> settle_layouts(StoredArray& a, StoredArray& b, const std::string& raw_type);

} // namespace cudoctor
