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

/// One array, which stays in its file unless that is a text.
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

/// A file of outputs. Only an .npz holds more than one array.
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

/// Whether a file's ending says that it holds outputs.
bool has_array_ending(const std::string& name);

/// Gives a raw array its type, and a raw array or a text the other side's shape. `raw_type` is
/// that of --dtype, or empty. Returns the reason if the type is not known.
Result<void> settle_layouts(StoredArray& a, StoredArray& b, const std::string& raw_type);

} // namespace cudoctor
