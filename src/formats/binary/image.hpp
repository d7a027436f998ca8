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

/// A symbol version, such as GLIBC_2.28, that a library must define.
struct VersionNeed {
    std::string library;
    std::string version;
    std::uint16_t index = 0; ///< How the symbol table refers to it.
    bool weak = false;
};

/// What a loader reads of a program or library before it searches for anything.
struct ImageHeader {
    Architecture architecture = Architecture::Unknown;
    Strings imports; ///< The libraries that must load with it.
    std::uint64_t file_size = 0;
    bool is_program = false; ///< And not a library.

    // PE only.
    std::uint32_t link_time = 0;
    Version linker;
    Strings delay_imports;
    bool has_forwarders = false;
    bool wine_builtin = false; ///< One of Wine's own, which export less than Microsoft's.

    // ELF only.
    std::string soname;
    std::string interpreter; ///< The loader that a program names.
    std::optional<std::string> rpath;
    std::uint64_t rpath_tag_at = 0; ///< Where the file has that entry of its dynamic table.
    std::optional<std::string> runpath;
    bool skips_default_folders = false;
    std::vector<VersionNeed> versions_needed;
    Strings versions_defined;
};

/// A PE file's version resource.
struct VersionResource {
    Version file_version;
    std::string description;
    std::string company;
};

/// A PE or ELF file. Only the header is read at once; the rest when it is asked for.
class Image {
public:
    /// `os` says which of the two formats the file must have.
    static FileResult<std::unique_ptr<Image>> open(std::unique_ptr<File> file, Os os);
    virtual ~Image() = default;

    const ImageHeader& header() const { return header_; }
    /// The symbols that it needs from `library`. PE's ordinals read "#12". ELF names a library only
    /// for versioned symbols, and gives all its undefined ones for an empty `library`.
    FileResult<Strings> symbols_from(std::string_view library);
    /// Where those of `symbols` lead that it only forwards, each as "library.symbol".
    FileResult<Strings> forwards(const Strings& symbols);
    /// Those of `symbols` that it does not export.
    FileResult<Strings> lacks(Strings symbols);
    /// The machine code of an exported function, 1 KiB at most; empty if there is no such export.
    FileResult<std::string> code_of(std::string_view symbol);
    FileResult<VersionResource> version_resource();
    FileResult<std::vector<GpuTarget>> gpu_targets();
    FileResult<Version> gpu_toolkit();
    /// Empty if it has no GPU code.
    FileResult<ByteRange> fatbin_section();

protected:
    explicit Image(std::unique_ptr<File> file) : reader_(std::move(file)) {}

    Reader& reader() { return reader_; }
    static constexpr std::uint64_t code_limit = 1024;
    static constexpr std::size_t import_limit = 4096;
    static constexpr std::size_t segment_limit = 1024; ///< Or sections, of a PE file.

private:
    // These throw FormatError.
    virtual ImageHeader read_header() = 0;
    virtual Strings read_symbols_from(std::string_view library) = 0;
    virtual bool has_export(std::string_view symbol) = 0;
    virtual std::string read_code(std::string_view symbol) = 0;
    virtual std::string read_forward(std::string_view /*symbol*/) { return {}; }
    virtual VersionResource read_version_resource() { return {}; }
    virtual ByteRange find_fatbin_section() = 0;

    Reader reader_;
    ImageHeader header_;
};

std::unique_ptr<Image> make_pe_image(std::unique_ptr<File> file);
std::unique_ptr<Image> make_elf_image(std::unique_ptr<File> file);

} // namespace cudoctor
