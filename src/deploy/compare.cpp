#include "deploy/compare.hpp"

#include <algorithm>
#include <map>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "base/unreadable.hpp"
#include "deploy/difference.hpp"
#include "formats/signature.hpp"
#include "inspect/folders.hpp"

namespace cudoctor {
namespace {

/// Read as floats, two equal texts or archives would pass. A few bytes may look like text by
/// chance.
bool is_no_raw_array(std::string_view start) {
    constexpr std::size_t shortest_text = 8;
    const std::string text = decode_marked_text(start);
    const bool readable = text.size() >= shortest_text && std::ranges::all_of(text, [](char c) {
                              return (c >= ' ' && c <= '~') || c == '\n' || c == '\r' || c == '\t';
                          });
    return (readable && text.find_first_of(" ,\t\n") != std::string::npos) ||
           signature_of(start) == FileSignature::Zip;
}

struct OpenArray {
    std::unique_ptr<File> file;
    ArrayLayout layout;
    bool raw = false;
};

Result<OpenArray, Message> open_array(const Host& host, const std::string& path,
                                      const std::string& raw_type) {
    auto file = host.open(path);
    if (!file) {
        return unreadable(path, file.error());
    }
    const std::string start = read_start(**file).value_or("");
    if (!starts_like_npy(start) && !lower(path).ends_with(".npy")) {
        const std::uint64_t size = (*file)->size();
        if (is_no_raw_array(start)) {
            return unreadable(path, Message("compare.not-numbers"));
        }
        if (size % element_size(raw_type) != 0) {
            return unreadable(path, Message("compare.odd-size")
                                        .with("size", static_cast<std::int64_t>(size))
                                        .with("type", raw_type));
        }
        return OpenArray{std::move(*file),
                         {raw_type, {static_cast<std::int64_t>(size / element_size(raw_type))}},
                         true};
    }
    auto layout = read_npy_header(**file);
    if (!layout) {
        return unreadable(path, layout.error() == FileError::WrongFormat
                                    ? Message("compare.not-npy")
                                    : Message::of("file-error", layout.error()));
    }
    if (!is_number_type(layout->type)) {
        return unreadable(path,
                          Message("compare.odd-type").with("type", layout->type.substr(0, 40)));
    }
    return OpenArray{std::move(*file), std::move(*layout)};
}

/// A raw file has no shape of its own, so it takes the other's if it is as long.
void lend_shape(const OpenArray& from, OpenArray& to) {
    if (to.raw && byte_size("int8", from.layout.shape) == byte_size("int8", to.layout.shape)) {
        to.layout.shape = from.layout.shape;
    }
}

std::optional<Message> compare_pair(const Host& host, const std::string& raw_type,
                                    ComparedPair& pair) {
    if (pair.path_a.empty() || pair.path_b.empty()) {
        return std::nullopt;
    }
    auto a = open_array(host, pair.path_a, raw_type);
    auto b = open_array(host, pair.path_b, raw_type);
    if (!a || !b) {
        return a ? b.error() : a.error();
    }
    lend_shape(*a, *b);
    lend_shape(*b, *a);
    pair.a = a->layout;
    pair.b = b->layout;
    if (pair.tolerance.exact_integers && !has_text(pair.a->type + pair.b->type, "float")) {
        pair.tolerance = {};
    }
    const auto done = guarded([&] {
        if (pair.same_shape()) {
            measure_difference(*a->file, *b->file, pair);
        }
        return true;
    });
    return done ? std::nullopt : std::optional(unreadable(pair.name, done.error()));
}

using Listing =
    std::map<std::string, std::string>; ///< The paths, by their names within the folder.

std::optional<Message> list_arrays(const Host& host, const std::string& folder,
                                   const std::string& prefix, Listing& found) {
    constexpr std::ptrdiff_t deepest = 16; // It ends a loop of links.
    if (const auto names = host.list(folder); !names) {
        return unreadable(folder, names.error());
    }
    if (std::ranges::count(prefix, '/') > deepest || found.size() > folder_entry_limit) {
        return unreadable(folder, Message("bundle.endless"));
    }
    for (const auto& path : host.entries(folder)) {
        const std::string name = host.paths().name(path);
        const std::string ending = lower(name.substr(std::min(name.rfind('.'), name.size())));
        if (host.is_folder(path)) {
            if (auto error = list_arrays(host, path, prefix + name + "/", found)) {
                return error;
            }
        } else if (contains(Strings{".npy", ".bin", ".raw", ".dat", ".f32"}, ending) &&
                   !name.starts_with("._")) {
            found[prefix + name] = path;
        }
    }
    return std::nullopt;
}

/// By name, and what is left over by name without its ending: out.bin goes with out.npy.
std::vector<ComparedPair> pair_up(const Listing& as, Listing bs) {
    const auto stem = [](const std::string& name) { return name.substr(0, name.rfind('.') + 1); };
    std::vector<ComparedPair> pairs;
    for (const auto& [name, path] : as) {
        const auto twin = bs.extract(name);
        pairs.push_back({name, path, twin ? twin.mapped() : ""});
    }
    for (auto& pair : pairs) {
        for (auto other = bs.lower_bound(stem(pair.name));
             pair.path_b.empty() && other != bs.end() && other->first.starts_with(stem(pair.name));
             ++other) {
            if (stem(other->first) == stem(pair.name)) {
                pair.path_b = bs.extract(other).mapped();
                break;
            }
        }
    }
    for (const auto& [name, path] : bs) {
        pairs.push_back({name, "", path});
    }
    return pairs;
}

} // namespace

Result<Comparison, Message> compare_outputs(const Host& host, const std::string& a,
                                            const std::string& b, const Tolerance& tolerance,
                                            const std::string& raw_type) {
    Comparison comparison{host.absolute(a), host.absolute(b), tolerance};
    for (const auto& path : {comparison.a, comparison.b}) {
        if (host.kind(path) == EntryKind::Missing) {
            return Message("target.missing").with("path", path);
        }
    }
    if (host.is_folder(comparison.a) != host.is_folder(comparison.b)) {
        return Message("compare.usage");
    }
    comparison.pairs = {{host.paths().name(comparison.a), comparison.a, comparison.b}};
    if (host.is_folder(comparison.a)) {
        Listing as;
        Listing bs;
        auto error = list_arrays(host, comparison.a, "", as);
        if (error = error ? error : list_arrays(host, comparison.b, "", bs); error) {
            return std::move(*error);
        }
        comparison.pairs = pair_up(as, std::move(bs));
    }
    for (auto& pair : comparison.pairs) {
        pair.tolerance = tolerance;
        if (auto error = compare_pair(host, raw_type, pair)) {
            return std::move(*error);
        }
    }
    return comparison;
}

} // namespace cudoctor
