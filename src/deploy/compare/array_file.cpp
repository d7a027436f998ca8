#include "deploy/compare/array_file.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "base/unreadable.hpp"
#include "formats/signature.hpp"

namespace cudoctor {
namespace {

using Form = StoredArray::Form;

std::string ending_of(const std::string& path) {
    const std::string name = lower(base_name(path));
    return has_text(name, ".") ? name.substr(name.rfind('.') + 1) : "";
}

/// Raw numbers are almost never valid text that contains a space, a comma or a line break.
bool looks_like_text(std::string_view start) {
    const FileSignature signature = signature_of(start);
    const std::string text = decode_marked_text(start);
    const std::size_t last_gap = text.find_last_of(" ,;\t\n");
    return (signature == FileSignature::Text || signature == FileSignature::Markup) &&
           last_gap != std::string::npos && is_valid_utf8(text.substr(0, last_gap)) &&
           (text.size() >= 8 || std::ranges::all_of(text, is_ascii));
}

Message describe(const NumberTextError& error) {
    const std::string text = headline_of(error.text);
    switch (error.kind) {
    case NumberTextError::Kind::NotANumber:
        return Message("compare.not-a-number").with("line", error.line).with("text", text);
    case NumberTextError::Kind::Ambiguous:
        return Message("compare.ambiguous").with("line", error.line).with("text", text);
    case NumberTextError::Kind::Uneven:
        return Message("compare.uneven").with("line", error.line);
    case NumberTextError::Kind::Abridged:
        return Message("compare.abridged").with("line", error.line);
    case NumberTextError::Kind::NoNumbers:
        break;
    }
    return Message("compare.no-numbers-in-text");
}

Result<StoredArray> read_text_array(const Host& host, const std::string& path) {
    const auto text = host.read_text(path);
    if (!text) {
        return text.error() == FileError::TooLarge ? unreadable(path, Message("compare.long-text"))
                                                   : unreadable(path, text.error());
    }
    auto numbers = parse_number_text(*text);
    if (!numbers) {
        return unreadable(path, describe(numbers.error()));
    }
    const bool integers = !contains(numbers->integer_columns, false);
    return StoredArray{.form = Form::Text,
                       .layout = {integers ? "int64" : "float64", numbers->shape},
                       .path = path,
                       .text = std::move(*numbers)};
}

Result<StoredArray> read_npy_array(std::unique_ptr<File> file, const std::string& path) {
    auto layout = read_npy_header(*file);
    if (!layout) {
        return unreadable(path, layout.error() == FileError::WrongFormat
                                    ? Message("compare.not-npy")
                                    : Message::of("file-error", layout.error()));
    }
    if (!is_number_type(layout->type)) {
        return unreadable(path,
                          Message("compare.odd-type").with("type", layout->type.substr(0, 40)));
    }
    return StoredArray{.layout = std::move(*layout), .path = path, .file = std::move(file)};
}

std::string array_name(const ZipEntry& entry) {
    return entry.name.substr(0, entry.name.rfind(".npy"));
}

Result<void> settle_type(StoredArray& array, const StoredArray& other) {
    if (array.form != Form::Raw) {
        return {};
    }
    std::string& type = array.layout.type;
    // A text file does not show the width of its numbers, so its type is not copied.
    type = type.empty() && other.form != Form::Text ? other.layout.type : type;
    if (type.empty()) {
        return Message("compare.no-type").with("path", array.path);
    }
    const std::uint64_t size = array.file->size();
    if (size % element_size(type) != 0) {
        return unreadable(array.path, Message("compare.odd-size")
                                          .with("size", static_cast<std::int64_t>(size))
                                          .with("type", type));
    }
    array.layout.shape = {static_cast<std::int64_t>(size / element_size(type))};
    return {};
}

/// A raw array has no shape, and a text table keeps at most the last axis of its original shape.
void lend_shape(const StoredArray& from, StoredArray& to) {
    Shape own = to.layout.shape;
    Shape other = from.layout.shape;
    std::erase(own, 1);
    std::erase(other, 1);
    const bool fits = own.size() <= 1 || own == other ||
                      (own.size() == 2 && other.size() > 2 && own.back() == other.back());
    if (to.form != Form::Npy && fits && byte_size("int8", own) == byte_size("int8", other)) {
        to.layout.shape = from.layout.shape;
    }
}

} // namespace

void StoredArray::read(std::uint64_t first, std::span<ArrayValue> values) const {
    if (form == Form::Text) {
        std::ranges::copy(std::span(text.values).subspan(first, values.size()), values.begin());
        return;
    }
    const std::uint64_t width = element_size(layout.type);
    std::string bytes(values.size() * width, '\0');
    require(file->read_at(layout.offset + first * width, bytes), FileError::ReadFailed);
    decode_numbers(layout, bytes, values);
}

Result<ArrayFile> ArrayFile::open(const Host& host, const std::string& path) {
    auto file = host.open(path);
    auto start = file ? read_start(**file) : std::nullopt;
    if (!start) {
        return unreadable(path, file ? FileError::ReadFailed : file.error());
    }
    ArrayFile opened(host, path);
    opened.file_ = std::move(*file);
    opened.start_ = std::move(*start);
    const bool is_zip = signature_of(opened.start_) == FileSignature::Zip;
    if (ending_of(path) == "npz" || (is_zip && number_type_named(ending_of(path)).empty())) {
        auto entries = is_zip ? read_zip_directory(*opened.file_) : FileError::Malformed;
        if (!entries) {
            return unreadable(path, entries.error());
        }
        std::erase_if(*entries, [](const ZipEntry& entry) { return entry.name.ends_with('/'); });
        std::ranges::sort(*entries, {}, array_name);
        for (const auto& entry : *entries) {
            const bool repeated = &entry != entries->data() && entry.name == (&entry - 1)->name;
            if (!entry.name.ends_with(".npy") || entry.name == ".npy" || !entry.readable ||
                repeated) {
                return unreadable(path, Message("compare.not-npz").with("entry", entry.name));
            }
        }
        opened.members_ = std::move(*entries);
    }
    return opened;
}

Strings ArrayFile::names() const {
    if (!members_) {
        return {""};
    }
    Strings names;
    for (const auto& entry : *members_) {
        names.push_back(array_name(entry));
    }
    return names;
}

Result<StoredArray> ArrayFile::member(const ZipEntry& entry) const {
    const std::string path = path_ + "/" + entry.name;
    auto content = guarded([&] {
        auto unpacked = std::make_unique<ZipMember>(*file_, entry);
        std::string buffer(chunk_size, '\0');
        require(unpacked->unpack(buffer, [](std::string_view /*bytes*/) {}));
        return unpacked;
    });
    if (!content) {
        return unreadable(path, content.error());
    }
    return read_npy_array(std::move(*content), path);
}

Result<StoredArray> ArrayFile::array(const std::string& name) const {
    if (members_) {
        return member(*std::ranges::lower_bound(*members_, name, {}, array_name));
    }
    const std::string ending = ending_of(path_);
    if (starts_like_npy(start_) || ending == "npy") {
        return read_npy_array(view_of(*file_), path_);
    }
    std::string type = number_type_named(ending);
    if (type.empty() &&
        (contains(Strings{"txt", "csv", "tsv"}, ending) || looks_like_text(start_))) {
        return read_text_array(*host_, path_);
    }
    return StoredArray{
        .form = Form::Raw, .layout = {std::move(type)}, .path = path_, .file = view_of(*file_)};
}

bool has_array_ending(const std::string& name) {
    const std::string ending = ending_of(name);
    return contains(Strings{"npy", "npz", "bin", "raw", "dat", "csv", "tsv"}, ending) ||
           !number_type_named(ending).empty();
}

Result<void> settle_layouts(StoredArray& a, StoredArray& b, const std::string& raw_type) {
    for (StoredArray* array : {&a, &b}) {
        array->layout.type = array->layout.type.empty() ? raw_type : array->layout.type;
    }
    Result<void> done = settle_type(a, b);
    if (done = done ? settle_type(b, a) : done; !done) {
        return done;
    }
    // If neither side is an .npy, the side with more axes supplies the shape.
    const bool a_leads = b.form != Form::Npy &&
                         (a.form == Form::Npy || a.layout.shape.size() > b.layout.shape.size());
    lend_shape(a_leads ? a : b, a_leads ? b : a);
    lend_shape(a_leads ? b : a, a_leads ? a : b);
    return {};
}

} // namespace cudoctor
