#include "formats/binary/image.hpp"

#include "base/lists.hpp"

namespace cudoctor {

FileResult<std::unique_ptr<Image>> Image::open(std::unique_ptr<File> file, Os os) {
    return guarded([&] {
        auto image =
            os == Os::Windows ? make_pe_image(std::move(file)) : make_elf_image(std::move(file));
        image->header_ = image->read_header();
        image->header_.file_size = image->reader_.size();
        return image;
    });
}

std::uint64_t Image::offset_of(std::uint64_t address) const {
    for (const auto& segment : segments_) {
        if (address >= segment.address && address - segment.address < segment.stored.size) {
            return segment.stored.offset + (address - segment.address);
        }
    }
    throw FormatError(FileError::Malformed);
}

FileResult<Strings> Image::symbols_from(std::string_view library) {
    return guarded([&] { return read_symbols_from(library); });
}

FileResult<Strings> Image::lacks(Strings symbols) {
    return guarded([&] {
        std::erase_if(symbols, [&](const std::string& symbol) { return has_export(symbol); });
        return std::move(symbols);
    });
}

FileResult<Strings> Image::forwards(const Strings& symbols) {
    return guarded([&] {
        Strings targets;
        for (const auto& symbol : symbols) {
            if (std::string target = read_forward(symbol); !target.empty()) {
                targets.push_back(std::move(target));
            }
        }
        return targets;
    });
}

FileResult<std::string> Image::code_of(std::string_view symbol) {
    return guarded([&] { return read_code(symbol); });
}

FileResult<VersionResource> Image::version_resource() {
    return guarded([&] { return read_version_resource(); });
}

FileResult<std::vector<GpuTarget>> Image::gpu_targets() {
    return guarded([&] { return read_fatbin_targets(reader_, find_section(".nv_fatbin")); });
}

FileResult<Version> Image::gpu_toolkit() {
    return guarded([&] { return read_fatbin_toolkit(reader_, find_section(".nv_fatbin")); });
}

FileResult<ByteRange> Image::fatbin_section() {
    return guarded([&] { return find_section(".nv_fatbin"); });
}

FileResult<Strings> Image::find_constants(const Strings& texts) {
    return guarded([&] {
        constexpr std::uint64_t step = std::uint64_t{64} << 10U;
        constexpr std::uint64_t overlap = 64;
        constexpr std::uint64_t size_limit = std::uint64_t{64} << 20U;
        const ByteRange section = find_section(".rodata");
        require(reader_.holds(section), FileError::Truncated);
        require(section.size <= size_limit, FileError::TooLarge);
        Strings found;
        for (std::uint64_t at = 0; at < section.size && found.size() < texts.size(); at += step) {
            const std::string bytes =
                reader_.bytes({section.offset + at, std::min(step + overlap, section.size - at)});
            for (const auto& text : texts) {
                if (!contains(found, text) && has_text(bytes, text)) {
                    found.push_back(text);
                }
            }
        }
        return found;
    });
}

} // namespace cudoctor
