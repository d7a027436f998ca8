#include "deploy/compare/compare.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <re2/re2.h>

#include "base/unreadable.hpp"
#include "collect/files/folders.hpp"
#include "collect/files/one_file.hpp"
#include "deploy/compare/difference.hpp"

namespace cudoctor {
namespace {

using Listing = std::map<std::string, std::string>; ///< The keys are paths relative to the folder.

Result<void> list_files(const Host& host, const std::string& folder, const std::string& prefix,
                        Listing& found) {
    constexpr std::ptrdiff_t deepest = 16; // This limit ends a cycle of links.
    if (const auto names = host.list(folder); !names) {
        return unreadable(folder, names.error());
    }
    if (std::ranges::count(prefix, '/') > deepest || found.size() > folder_entry_limit) {
        return unreadable(folder, Message("bundle.endless"));
    }
    for (const auto& path : host.entries(folder)) {
        const std::string name = host.paths().name(path);
        if (!host.is_folder(path)) {
            found[prefix + name] = path;
        } else if (const auto done = list_files(host, path, prefix + name + "/", found); !done) {
            return done.error();
        }
    }
    return {};
}

/// Pairs files by name, and then the rest by name without extension: out.bin matches out.npy.
std::vector<ComparedPair> pair_up(const Listing& as, Listing bs) {
    const auto stem = [](const std::string& name) {
        const std::size_t dot = name.find_last_of("./");
        return dot != std::string::npos && name[dot] == '.' ? name.substr(0, dot) : name;
    };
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

/// True if the file is a log, a document or an OS file, whose differences do not matter.
bool is_side_file(const std::string& path) {
    static const RE2 names(
        R"(\..*|thumbs\.db|desktop\.ini|.*\.(?:log|md|rst|ini|cfg|toml|ya?ml|py|sh|bat|cmd|ps1)|)"
        R"((?:.*[-_.])?(?:logs?|readme|notes?|stdout|stderr)(?:\.txt)?)");
    const std::string name = lower(base_name(path));
    return name.starts_with("._") || (!has_array_ending(name) && RE2::FullMatch(name, names));
}

bool have_same_bytes(const Host& host, const ComparedPair& files) {
    const auto a = host.open(files.path_a);
    const auto b = host.open(files.path_b);
    return a && b && (*a)->size() == (*b)->size() &&
           guarded([&] {
               return hash_file(**a, "", {}) == hash_file(**b, "", {});
           }).value_or(false);
}

/// The top two bytes of a NaN of any width are a NaN of 16 bits too.
bool may_hold_nan(const File& file) {
    std::string bytes;
    for (std::uint64_t offset = 0; offset < file.size(); offset += bytes.size()) {
        bytes.resize(std::min<std::uint64_t>(chunk_size, file.size() - offset));
        if (!file.read_at(offset, bytes)) {
            return true;
        }
        std::vector<ArrayValue> values(bytes.size() / 2);
        decode_numbers({"float16"}, bytes, values);
        if (std::ranges::any_of(values, [](ArrayValue value) { return std::isnan(value); })) {
            return true;
        }
    }
    return false;
}

class Comparer {
public:
    Comparer(const Host& host, const RequestedTolerance& tolerance, std::string raw_type)
        : host_(&host), tolerance_(tolerance), raw_type_(std::move(raw_type)) {}

    /// Adds a pair to `pairs` for each array in the two files.
    Result<void> compare_files(const ComparedPair& files, std::vector<ComparedPair>& pairs) const {
        if (files.path_a.empty() || files.path_b.empty()) {
            pairs.push_back(files);
            return {};
        }
        const auto a = ArrayFile::open(*host_, files.path_a);
        const auto b = ArrayFile::open(*host_, files.path_b);
        if (!a || !b) {
            return a ? b.error() : a.error();
        }
        const Strings names_a = a->names();
        const Strings names_b = b->names();
        if (names_a.size() == 1 && names_b.size() == 1) {
            return compare_arrays(a->array(names_a[0]), b->array(names_b[0]), files, pairs);
        }
        if (names_a == Strings{""} || names_b == Strings{""}) {
            return Message("compare.one-against-many")
                .with("a", files.path_a)
                .with("b", files.path_b);
        }
        std::map<std::string, ComparedPair> members;
        for (const auto& name : names_a) {
            members[name].path_a = files.path_a;
        }
        for (const auto& name : names_b) {
            members[name].path_b = files.path_b;
        }
        for (auto& [name, pair] : members) {
            pair.name = files.name + "/" + name;
            if (pair.path_a.empty() || pair.path_b.empty()) {
                pairs.push_back(pair);
            } else if (const auto done =
                           compare_arrays(a->array(name), b->array(name), pair, pairs);
                       !done) {
                return done.error();
            }
        }
        return {};
    }

    Result<void> compare_folders(Comparison& comparison) const {
        Listing as;
        Listing bs;
        Result<void> done = list_files(*host_, comparison.a, "", as);
        if (done = done ? list_files(*host_, comparison.b, "", bs) : done; !done) {
            return done;
        }
        for (Listing* listing : {&as, &bs}) {
            std::erase_if(*listing, [&](const auto& file) {
                const bool skipped = is_side_file(file.first);
                if (skipped) {
                    comparison.skipped.push_back(file.first);
                }
                return skipped;
            });
        }
        for (const auto& files : pair_up(as, std::move(bs))) {
            done = compare_files(files, comparison.pairs);
            // A file that is not an array may still be a result, so its bytes must be equal.
            if (!done && (has_array_ending(files.name) || !have_same_bytes(*host_, files))) {
                return done;
            }
            if (!done) {
                comparison.skipped.push_back(files.name);
            }
        }
        std::ranges::sort(comparison.skipped);
        const auto repeats = std::ranges::unique(comparison.skipped);
        comparison.skipped.erase(repeats.begin(), repeats.end());
        return {};
    }

private:
    Result<void> compare_arrays(Result<StoredArray> a, Result<StoredArray> b, ComparedPair pair,
                                std::vector<ComparedPair>& pairs) const {
        if (!a || !b) {
            return a ? b.error() : a.error();
        }
        // Identical bytes pass whatever their type is, unless they may hold a NaN.
        const bool untyped = raw_type_.empty() && a->layout.type.empty() && b->layout.type.empty();
        const bool as_bytes = untyped && !may_hold_nan(*a->file) && have_same_bytes(*host_, pair);
        if (const auto done = settle_layouts(*a, *b, as_bytes ? "uint8" : raw_type_); !done) {
            return done.error();
        }
        pair.a = a->layout;
        pair.b = b->layout;
        pair.tolerance = tolerance_.limits;
        const auto done = guarded([&] {
            if (pair.same_shape()) {
                measure_difference(*a, *b, tolerance_, pair);
            }
            return true;
        });
        if (!done) {
            return unreadable(pair.name, done.error());
        }
        pairs.push_back(std::move(pair));
        return {};
    }

    const Host* host_;
    RequestedTolerance tolerance_;
    std::string raw_type_;
};

} // namespace

Result<Comparison> compare_outputs(const Host& host, const std::string& a, const std::string& b,
                                   const RequestedTolerance& tolerance,
                                   const std::string& raw_type) {
    Comparison comparison{host.absolute(a), host.absolute(b), tolerance.limits};
    for (const auto& path : {comparison.a, comparison.b}) {
        if (host.kind(path) == EntryKind::Missing) {
            return Message("target.missing").with("path", path);
        }
    }
    if (host.is_folder(comparison.a) != host.is_folder(comparison.b)) {
        return Message("compare.usage");
    }
    const Comparer comparer(host, tolerance, raw_type);
    const ComparedPair files{host.paths().name(comparison.a), comparison.a, comparison.b};
    if (const auto done = host.is_folder(comparison.a)
                              ? comparer.compare_folders(comparison)
                              : comparer.compare_files(files, comparison.pairs);
        !done) {
        return done.error();
    }
    return comparison;
}

} // namespace cudoctor
