// Offsets follow https://learn.microsoft.com/en-us/windows/win32/debug/pe-format
#include <algorithm>

#include "base/encoding.hpp"
#include "base/lists.hpp"
#include "formats/binary/image.hpp"

namespace cudoctor {
namespace {

constexpr std::uint64_t entry_limit = 65536;
constexpr std::uint16_t flag_dll = 0x2000;

enum class Directory : std::uint8_t { Exports = 0, Imports = 1, Resources = 2, DelayImports = 13 };

Architecture architecture_of(std::uint16_t machine) {
    switch (machine) {
    case 0x014C:
        return Architecture::X86;
    case 0x8664:
        return Architecture::X64;
    case 0xAA64:
        return Architecture::Arm64;
    default:
        return Architecture::Unknown;
    }
}

class PeImage final : public Image {
public:
    explicit PeImage(std::unique_ptr<File> file) : Image(std::move(file)) {}

private:
    ImageHeader read_header() override {
        Reader& in = reader();
        require(in.size() >= 2 && in.u16(0) == 0x5A4D, FileError::WrongFormat);
        const std::uint64_t start = in.u32(0x3C);
        require(in.u32(start) == 0x4550, FileError::WrongFormat);
        const std::uint64_t optional_header = start + 24;
        wide_ = in.u16(optional_header) == 0x20B;
        directories_ = optional_header + (wide_ ? 112 : 96);
        const std::uint64_t table = optional_header + in.u16(start + 20);
        require(in.u16(start + 6) <= segment_limit, FileError::TooLarge);
        for (std::uint64_t i = 0; i < in.u16(start + 6); ++i) {
            const std::uint64_t at = table + i * 40;
            const ByteRange stored{in.u32(at + 20), in.u32(at + 16)};
            require(stored.size == 0 || in.holds(stored), FileError::Truncated);
            const std::string name = in.bytes({at, 8});
            segments().push_back({in.u32(at + 12), stored, name.substr(0, name.find('\0'))});
        }
        ImageHeader header{
            .architecture = architecture_of(in.u16(start + 4)),
            .link_time = in.u32(start + 8),
            .linker = {in.u16(optional_header + 2) % 256, in.u16(optional_header + 2) / 256}};
        for (const std::uint64_t descriptor : import_descriptors()) {
            header.imports.push_back(text_at(in.u32(descriptor + 12)));
        }
        for (const std::uint64_t descriptor : descriptors(Directory::DelayImports, 32, 4)) {
            // Bit 0 is clear only for Visual C++ 6's absolute addresses, never in 64-bit files.
            if ((in.u32(descriptor) & 1U) != 0) {
                header.delay_imports.push_back(text_at(in.u32(descriptor + 4)));
            }
        }
        require(!contains(header.imports, "") && !contains(header.delay_imports, ""));
        header.is_program = (in.u16(start + 22) & flag_dll) == 0;
        header.has_forwarders = has_forwarders();
        header.wine_builtin = in.bytes({0x40, 5}) == "Wine ";
        return header;
    }

    Strings read_symbols_from(std::string_view library) override {
        Reader& in = reader();
        Strings symbols;
        for (const std::uint64_t descriptor : import_descriptors()) {
            if (!equal_ignoring_case(text_at(in.u32(descriptor + 12)), library)) {
                continue;
            }
            const std::uint32_t lookup = in.u32(descriptor);
            const std::uint64_t table = offset_of(lookup != 0 ? lookup : in.u32(descriptor + 16));
            for (std::uint64_t i = 0;; ++i) {
                require(symbols.size() < entry_limit, FileError::TooLarge);
                const std::uint64_t entry = wide_ ? in.u64(table + i * 8) : in.u32(table + i * 4);
                if (entry == 0) {
                    break;
                }
                const bool by_ordinal = (entry >> (wide_ ? 63U : 31U)) != 0;
                symbols.push_back(by_ordinal ? "#" + std::to_string(entry & 0xFFFFU)
                                             : text_at(entry + 2));
            }
        }
        return symbols;
    }

    bool has_export(std::string_view symbol) override { return export_address(symbol) != 0; }

    std::string read_forward(std::string_view symbol) override {
        const std::uint32_t address = export_address(symbol);
        return is_forwarder(address) ? text_at(address) : "";
    }

    /// An export that points into the export directory names an export of another library.
    bool is_forwarder(std::uint32_t address) {
        const std::uint32_t start = reader().u32(directories_);
        return address >= start && address - start < reader().u32(directories_ + 4);
    }

    bool has_forwarders() {
        Reader& in = reader();
        const std::uint64_t table = directory(Directory::Exports);
        const std::uint64_t count =
            table == 0 ? 0 : std::min<std::uint64_t>(in.u32(table + 20), entry_limit);
        const std::uint64_t addresses = count == 0 ? 0 : offset_of(in.u32(table + 28));
        for (std::uint64_t i = 0; i < count; ++i) {
            if (is_forwarder(in.u32(addresses + i * 4))) {
                return true;
            }
        }
        return false;
    }

    std::string read_code(std::string_view symbol) override {
        const std::uint32_t address = export_address(symbol);
        if (address == 0) {
            return {};
        }
        const std::uint64_t start = offset_of(address);
        const std::string code =
            reader().bytes({start, std::min(code_limit, reader().size() - start)});
        // An export has no size, but MSVC pads with breakpoints after a function's return.
        return std::string(before(code, "\xC3\xCC"));
    }

    VersionResource read_version_resource() override {
        constexpr std::uint32_t version_type = 16;
        constexpr std::uint32_t subdirectory_flag = 0x80000000;
        Reader& in = reader();
        const std::uint64_t root = directory(Directory::Resources);
        if (root == 0) {
            return {};
        }
        const std::uint64_t types = std::uint64_t{in.u16(root + 12)} + in.u16(root + 14);
        for (std::uint64_t entry = root + 16; entry < root + 16 + types * 8; entry += 8) {
            if (in.u32(entry) != version_type) {
                continue;
            }
            // The resource tree goes type, name, language. The first name and language are used.
            const std::uint64_t names = root + (in.u32(entry + 4) & ~subdirectory_flag);
            const std::uint64_t languages = root + (in.u32(names + 20) & ~subdirectory_flag);
            const std::uint64_t leaf = root + in.u32(languages + 20);
            return parse_version_block({offset_of(in.u32(leaf)), in.u16(leaf + 4)});
        }
        return {};
    }

    VersionResource parse_version_block(ByteRange block) {
        Reader& in = reader();
        VersionResource resource;
        const std::uint64_t fixed = block.offset + 40;
        if (in.u32(fixed) == 0xFEEF04BD) {
            resource.file_version = {in.u16(fixed + 10), in.u16(fixed + 8), in.u16(fixed + 14),
                                     in.u16(fixed + 12)};
        }
        // A string's value follows its key, after zeros that align it.
        const std::string text = from_utf16_bytes(in.bytes(block));
        const std::string_view zero("\0", 1);
        const auto value_of = [&](std::string_view key) {
            return trim(before(trim(after(text, key), zero), zero));
        };
        resource.description = value_of("FileDescription");
        resource.company = value_of("CompanyName");
        return resource;
    }

    ByteRange find_section(std::string_view name) override {
        const auto section = std::ranges::find(
            segments(), name == ".rodata" ? ".rdata" : name.substr(0, 8), &Segment::name);
        return section == segments().end() ? ByteRange() : section->stored;
    }

    std::string text_at(std::uint64_t address) { return reader().text(offset_of(address)); }

    /// Returns the file offset of a data directory, or 0 if the file has none.
    std::uint64_t directory(Directory which) {
        const auto index = static_cast<std::uint64_t>(which);
        const bool listed = index < reader().u32(directories_ - 4);
        const std::uint32_t address = listed ? reader().u32(directories_ + index * 8) : 0;
        return address == 0 ? 0 : offset_of(address);
    }

    /// A table of imports ends with an entry that names no library.
    std::vector<std::uint64_t> descriptors(Directory table, std::uint64_t size,
                                           std::uint64_t name_offset) {
        std::vector<std::uint64_t> found;
        for (std::uint64_t at = directory(table); at != 0 && reader().u32(at + name_offset) != 0;
             at += size) {
            require(found.size() < import_limit, FileError::TooLarge);
            found.push_back(at);
        }
        return found;
    }

    std::vector<std::uint64_t> import_descriptors() {
        return descriptors(Directory::Imports, 20, 12);
    }

    /// Returns 0 if there is no such export. Windows also binary-searches the sorted names.
    std::uint32_t export_address(std::string_view symbol) {
        Reader& in = reader();
        const std::uint64_t table = directory(Directory::Exports);
        if (table != 0 && symbol.starts_with('#')) {
            const auto index =
                static_cast<std::uint64_t>(parse_integer(symbol.substr(1)).value_or(-1)) -
                in.u32(table + 16);
            return index < in.u32(table + 20) ? in.u32(offset_of(in.u32(table + 28) + index * 4))
                                              : 0;
        }
        std::uint64_t low = 0;
        std::uint64_t high = table == 0 ? 0 : in.u32(table + 24);
        while (low < high) {
            const std::uint64_t middle = low + (high - low) / 2;
            const std::string name = text_at(in.u32(offset_of(in.u32(table + 32) + middle * 4)));
            if (name == symbol) {
                const std::uint64_t ordinal = in.u16(offset_of(in.u32(table + 36) + middle * 2));
                return in.u32(offset_of(in.u32(table + 28) + ordinal * 4));
            }
            if (name < symbol) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return 0;
    }

    bool wide_ = false; ///< True if the file is PE32+.
    std::uint64_t directories_ = 0;
};

} // namespace

std::unique_ptr<Image> make_pe_image(std::unique_ptr<File> file) {
    return std::make_unique<PeImage>(std::move(file));
}

} // namespace cudoctor
