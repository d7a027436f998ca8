#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "base/platform.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "formats/binary/fatbin.hpp"
#include "formats/reader.hpp"

namespace cudoctor {

/// Names a symbol version, such as GLIBC_2.28, that a library must define.
struct VersionNeed {
    std::string library;
    std::string version;
    std::uint16_t index = 0; ///< The symbol table refers to the version by this index.
    bool weak = false;
};

/// Holds the facts that a loader reads from a binary before it searches for dependencies.
struct ImageHeader {
    Architecture architecture = Architecture::Unknown;
    Strings imports; ///< These libraries must load with the file.
    std::uint64_t file_size = 0;
    bool is_program = false; ///< True if the file is a program, false if it is a library.

    // Only PE files have these fields.
    std::uint32_t link_time = 0;
    Version linker;
    Strings delay_imports;
    bool has_forwarders = false;
    bool wine_builtin = false; ///< True for Wine's own DLLs, which export less than Microsoft's.

    // Only ELF files have these fields.
    std::string soname;
    std::string interpreter; ///< This is the path of the program's dynamic loader.
    std::optional<std::string> rpath;
    std::uint64_t rpath_tag_at = 0; ///< This is the file offset of the DT_RPATH entry.
    std::optional<std::string> runpath;
    bool skips_default_folders = false;
    std::vector<VersionNeed> versions_needed;
    Strings versions_defined;
};

/// Only a PE file has a version resource.
struct VersionResource {
    Version file_version;
    std::string description;
    std::string company;
};

/// Reads a PE or ELF file. `open` reads only the header, and the rest is read on demand.
class Image {
public:
    /// `os` says which of the two formats the file must have.
    static FileResult<std::unique_ptr<Image>> open(std::unique_ptr<File> file, Os os);
    virtual ~Image() = default;

    const ImageHeader& header() const { return header_; }
    /// Returns the symbols imported from `library`. A PE ordinal reads "#12". ELF names a library
    /// only for versioned symbols; an empty `library` returns all of its undefined symbols.
    FileResult<Strings> symbols_from(std::string_view library);
    /// Returns "library.symbol" for each of `symbols` that this file forwards to another library.
    FileResult<Strings> forwards(const Strings& symbols);
    /// Returns the `symbols` that this file does not export.
    FileResult<Strings> lacks(Strings symbols);
    /// Returns up to 1 KiB of an exported function's machine code, or "" if it is not exported.
    FileResult<std::string> code_of(std::string_view symbol);
    FileResult<VersionResource> version_resource();
    FileResult<std::vector<GpuTarget>> gpu_targets();
    FileResult<Version> gpu_toolkit();
    /// Returns an empty range if the file has no GPU code.
    FileResult<ByteRange> fatbin_section();
    /// Returns those of the `texts` that occur among the file's constants.
    FileResult<Strings> find_constants(const Strings& texts);

protected:
    /// A segment is a part of the file that is mapped into memory. PE calls it a section.
    struct Segment {
        std::uint64_t address = 0;
        ByteRange stored;
        std::string name; ///< Only a PE section has a name.
    };

    explicit Image(std::unique_ptr<File> file) : reader_(std::move(file)) {}

    Reader& reader() { return reader_; }
    std::vector<Segment>& segments() { return segments_; }
    /// Returns the file offset of an address. Throws FormatError if no segment holds it.
    std::uint64_t offset_of(std::uint64_t address) const;
    static constexpr std::uint64_t code_limit = 1024;
    static constexpr std::size_t import_limit = 4096;
    static constexpr std::size_t segment_limit = 1024; ///< PE sections have this limit too.

private:
    // These functions throw FormatError.
    virtual ImageHeader read_header() = 0;
    virtual Strings read_symbols_from(std::string_view library) = 0;
    virtual bool has_export(std::string_view symbol) = 0;
    virtual std::string read_code(std::string_view symbol) = 0;
    virtual std::string read_forward(std::string_view /*symbol*/) { return {}; }
    virtual VersionResource read_version_resource() { return {}; }
    /// Takes an ELF section's name. PE has its own names for `.nv_fatbin` and `.rodata`.
    virtual ByteRange find_section(std::string_view name) = 0;

    Reader reader_;
    ImageHeader header_;
    std::vector<Segment> segments_;
};

std::unique_ptr<Image> make_pe_image(std::unique_ptr<File> file);
std::unique_ptr<Image> make_elf_image(std::unique_ptr<File> file);

} // namespace cudoctor
