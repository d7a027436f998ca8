// Offsets follow the System V ABI for 64-bit files. As in the loader, everything but two sections
// is found through the program headers, so a stripped file reads the same.
#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "formats/binary/image.hpp"

namespace cudoctor {
namespace {

constexpr std::uint16_t type_executable = 2;
constexpr std::uint32_t segment_load = 1;
constexpr std::uint32_t segment_dynamic = 2;
constexpr std::uint32_t segment_interpreter = 3;
constexpr std::uint64_t symbol_size = 24;
constexpr std::uint64_t entry_limit = 65536;

constexpr std::uint64_t tag_needed = 1;
constexpr std::uint64_t tag_hash = 4;
constexpr std::uint64_t tag_strings = 5;
constexpr std::uint64_t tag_symbols = 6;
constexpr std::uint64_t tag_soname = 14;
constexpr std::uint64_t tag_rpath = 15;
constexpr std::uint64_t tag_runpath = 29;
constexpr std::uint64_t tag_gnu_hash = 0x6FFFFEF5;
constexpr std::uint64_t tag_symbol_versions = 0x6FFFFFF0;
constexpr std::uint64_t tag_flags_1 = 0x6FFFFFFB;
constexpr std::uint64_t tag_versions_defined = 0x6FFFFFFC;
constexpr std::uint64_t tag_versions_needed = 0x6FFFFFFE;
constexpr std::uint64_t flag_no_default_folders = 0x800;

struct GnuHashTable {
    std::uint64_t bucket_count = 0;
    std::uint64_t first_symbol = 0;
    std::uint64_t buckets = 0;
};

Architecture architecture_of(std::uint16_t machine, bool wide) {
    if (!wide) {
        return machine == 3 ? Architecture::X86 : Architecture::Unknown;
    }
    if (machine == 62) {
        return Architecture::X64;
    }
    return machine == 183 ? Architecture::Arm64 : Architecture::Unknown;
}

std::uint32_t gnu_hash(std::string_view name) {
    std::uint32_t hash = 5381;
    // The processor hashes four letters in parallel. C++ names can have hundreds of letters.
    for (; name.size() >= 4; name.remove_prefix(4)) {
        const auto letter = [&](std::size_t i) -> std::uint32_t {
            return static_cast<std::uint8_t>(name[i]);
        };
        hash = hash * 1185921 + (letter(0) * 35937 + letter(1) * 1089 + letter(2) * 33 + letter(3));
    }
    for (const char c : name) {
        hash = hash * 33 + static_cast<unsigned char>(c);
    }
    return hash;
}

std::uint32_t sysv_hash(std::string_view name) {
    std::uint32_t hash = 0;
    for (const char c : name) {
        hash = (hash << 4U) + static_cast<unsigned char>(c);
        hash = (hash ^ ((hash >> 24U) & 0xF0U)) & 0x0FFFFFFFU;
    }
    return hash;
}

class ElfImage final : public Image {
public:
    explicit ElfImage(std::unique_ptr<File> file) : Image(std::move(file)) {}

private:
    ImageHeader read_header() override {
        Reader& in = reader();
        require(in.size() >= 4 && in.u32(0) == 0x464C457F, FileError::WrongFormat);
        const bool wide = in.u8(4) == 2 && in.u8(5) == 1;
        ImageHeader header{.architecture = architecture_of(in.u16(18), wide)};
        if (!wide) {
            return header; // A 64-bit process cannot load this file, so the rest does not matter.
        }
        for (const std::uint64_t name : read_dynamic_section(read_segments(header), header)) {
            header.imports.push_back(text_at(name));
        }
        std::erase(header.imports, ""); // To glibc, an empty name means the program itself.
        header.versions_needed = read_versions_needed();
        header.versions_defined = read_versions_defined();
        header.soname = tag_text(tag_soname).value_or("");
        header.is_program =
            in.u16(16) == type_executable || (!header.interpreter.empty() && header.soname.empty());
        header.rpath = tag_text(tag_rpath);
        header.runpath = tag_text(tag_runpath);
        header.skips_default_folders =
            tags_.contains(tag_flags_1) && (tags_.at(tag_flags_1) & flag_no_default_folders) != 0;
        return header;
    }

    /// Returns the dynamic segment.
    ByteRange read_segments(ImageHeader& header) {
        Reader& in = reader();
        ByteRange dynamic;
        for (std::uint64_t i = 0; i < in.u16(56); ++i) {
            const std::uint64_t at = in.u64(32) + i * in.u16(54);
            const ByteRange stored{in.u64(at + 8), in.u64(at + 32)};
            if (in.u32(at) == segment_load) {
                require(stored.size == 0 || in.holds(stored), FileError::Truncated);
                require(segments().size() < segment_limit, FileError::TooLarge);
                segments().push_back({in.u64(at + 16), stored});
            } else if (in.u32(at) == segment_dynamic) {
                dynamic = stored;
            } else if (in.u32(at) == segment_interpreter) {
                header.interpreter = in.text(stored.offset);
            }
        }
        return dynamic;
    }

    /// Returns the string table offsets of the needed libraries' names.
    std::vector<std::uint64_t> read_dynamic_section(ByteRange dynamic, ImageHeader& header) {
        std::vector<std::uint64_t> needed;
        for (std::uint64_t i = 0; i < dynamic.size / 16; ++i) {
            require(i < entry_limit, FileError::TooLarge);
            const std::uint64_t tag = reader().u64(dynamic.offset + i * 16);
            const std::uint64_t value = reader().u64(dynamic.offset + i * 16 + 8);
            if (tag == 0) {
                break;
            }
            if (tag == tag_needed) {
                require(needed.size() < import_limit, FileError::TooLarge);
                needed.push_back(value);
            }
            if (tag == tag_rpath) {
                header.rpath_tag_at = dynamic.offset + i * 16;
            }
            tags_[tag] = value;
        }
        return needed;
    }

    Strings read_symbols_from(std::string_view library) override {
        constexpr unsigned weak_binding = 2;
        Reader& in = reader();
        std::vector<std::uint16_t> versions;
        for (const auto& need : header().versions_needed) {
            if (need.library == library) {
                versions.push_back(need.index);
            }
        }
        Strings symbols;
        const bool hashed = tags_.contains(tag_gnu_hash) || tags_.contains(tag_hash);
        if (!hashed || (versions.empty() && !library.empty())) {
            return symbols;
        }
        // A GNU hash table leaves out the undefined symbols, which come first.
        const std::uint64_t count =
            in.u32(table(tags_.contains(tag_gnu_hash) ? tag_gnu_hash : tag_hash) + 4);
        for (std::uint64_t i = 1; i < count; ++i) {
            if (!library.empty() &&
                !contains(versions, in.u16(table(tag_symbol_versions) + i * 2))) {
                continue;
            }
            const std::uint64_t symbol = symbol_at(i);
            if (in.u16(symbol + 6) == 0 && in.u8(symbol + 4) / 16U != weak_binding) {
                symbols.push_back(text_at(in.u32(symbol)));
            }
        }
        return symbols;
    }

    /// Returns a list's entry offsets. Each entry holds the distance to the next at offset `link`.
    std::vector<std::uint64_t> linked_entries(std::uint64_t first, std::uint64_t link) {
        constexpr std::size_t length_limit = 1024;
        std::vector<std::uint64_t> entries{first};
        while (const std::uint32_t distance = reader().u32(entries.back() + link)) {
            require(entries.size() < length_limit, FileError::TooLarge);
            entries.push_back(entries.back() + distance);
        }
        return entries;
    }

    std::vector<VersionNeed> read_versions_needed() {
        constexpr unsigned weak_flag = 2;
        Reader& in = reader();
        std::vector<VersionNeed> needs;
        if (tags_.contains(tag_versions_needed)) {
            for (const std::uint64_t file : linked_entries(table(tag_versions_needed), 12)) {
                for (const std::uint64_t entry : linked_entries(file + in.u32(file + 8), 12)) {
                    require(needs.size() < entry_limit, FileError::TooLarge);
                    needs.push_back({text_at(in.u32(file + 4)), text_at(in.u32(entry + 8)),
                                     in.u16(entry + 6), (in.u16(entry + 4) & weak_flag) != 0});
                }
            }
        }
        return needs;
    }

    Strings read_versions_defined() {
        Strings versions;
        if (tags_.contains(tag_versions_defined)) {
            for (const std::uint64_t entry : linked_entries(table(tag_versions_defined), 16)) {
                versions.push_back(text_at(reader().u32(entry + reader().u32(entry + 12))));
            }
        }
        return versions;
    }

    bool has_export(std::string_view symbol) override { return find_export(symbol) != 0; }

    std::string read_code(std::string_view symbol) override {
        const std::uint64_t entry = find_export(symbol);
        if (entry == 0) {
            return {};
        }
        return reader().bytes(
            {offset_of(reader().u64(entry + 8)), std::min(code_limit, reader().u64(entry + 16))});
    }

    /// Returns the file offset of the symbol's entry, or 0 if the symbol is not exported.
    std::uint64_t find_export(std::string_view name) {
        if (tags_.contains(tag_gnu_hash)) {
            return find_by_gnu_hash(name);
        }
        return tags_.contains(tag_hash) ? find_by_sysv_hash(name) : 0;
    }

    std::uint64_t find_by_sysv_hash(std::string_view name) {
        Reader& in = reader();
        const std::uint64_t start = table(tag_hash);
        const std::uint64_t bucket_count = in.u32(start);
        require(bucket_count != 0);
        std::uint64_t i = in.u32(start + 8 + sysv_hash(name) % bucket_count * 4);
        for (std::uint64_t steps = 0; i != 0 && !defines(i, name); ++steps) {
            require(steps < entry_limit); // A damaged chain can loop.
            i = in.u32(start + 8 + (bucket_count + i) * 4);
        }
        return i != 0 ? symbol_at(i) : 0;
    }

    std::uint64_t find_by_gnu_hash(std::string_view name) {
        Reader& in = reader();
        if (gnu_table_.bucket_count == 0) {
            const std::uint64_t start = table(tag_gnu_hash);
            gnu_table_ = {.bucket_count = in.u32(start),
                          .first_symbol = in.u32(start + 4),
                          .buckets = start + 16 + std::uint64_t{in.u32(start + 8)} * 8};
        }
        const auto [bucket_count, first_symbol, buckets] = gnu_table_;
        require(bucket_count != 0);
        const std::uint64_t chains = buckets + bucket_count * 4;
        const std::uint32_t hash = gnu_hash(name);
        for (std::uint64_t i = in.u32(buckets + hash % bucket_count * 4); i != 0; ++i) {
            const std::uint32_t link = in.u32(chains + (i - first_symbol) * 4);
            if ((link | 1U) == (hash | 1U) && defines(i, name)) {
                return symbol_at(i);
            }
            if ((link & 1U) != 0) { // The low bit marks the end of the chain.
                break;
            }
        }
        return 0;
    }

    bool defines(std::uint64_t index, std::string_view name) {
        const std::uint64_t symbol = symbol_at(index);
        return reader().u16(symbol + 6) != 0 && text_at(reader().u32(symbol)) == name;
    }

    ByteRange find_section(std::string_view name) override {
        Reader& in = reader();
        const auto section = [&](std::uint64_t index) { return in.u64(40) + index * in.u16(58); };
        for (std::uint64_t i = 0; i < in.u16(60); ++i) {
            if (in.text(in.u64(section(in.u16(62)) + 24) + in.u32(section(i))) == name) {
                return {in.u64(section(i) + 24), in.u64(section(i) + 32)};
            }
        }
        return {};
    }

    std::uint64_t table(std::uint64_t tag) const {
        require(tags_.contains(tag));
        return offset_of(tags_.at(tag));
    }

    std::uint64_t symbol_at(std::uint64_t index) const {
        return table(tag_symbols) + index * symbol_size;
    }

    std::string text_at(std::uint64_t index) { return reader().text(table(tag_strings) + index); }

    std::optional<std::string> tag_text(std::uint64_t tag) {
        return tags_.contains(tag) ? std::optional(text_at(tags_.at(tag))) : std::nullopt;
    }

    GnuHashTable gnu_table_; ///< The first lookup reads this table.
    std::map<std::uint64_t, std::uint64_t> tags_;
};

} // namespace

std::unique_ptr<Image> make_elf_image(std::unique_ptr<File> file) {
    return std::make_unique<ElfImage>(std::move(file));
}

} // namespace cudoctor
