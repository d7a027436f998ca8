#pragma once

#include <cstdint>
#include <string>

#include "base/text.hpp"

// These functions build minimal PE and ELF files with imports. End-to-end tests use real files.
namespace cudoctor {

inline void poke(std::string& bytes, std::size_t offset, std::uint64_t value, std::size_t width) {
    for (std::size_t i = 0; i < width; ++i) {
        bytes.at(offset + i) = static_cast<char>(value >> (8 * i));
    }
}

inline std::string small_pe(const Strings& imports = {}) {
    constexpr std::size_t section = 512;
    std::string bytes(1024, '\0');
    poke(bytes, 0, 0x5A4D, 2);
    poke(bytes, 0x3C, 64, 4);
    poke(bytes, 64, 0x0001'8664'0000'4550, 8); // This sets the signature, x64 and one section.
    poke(bytes, 84, 240, 2);
    poke(bytes, 88, 0x20B, 2);
    poke(bytes, 196, 16, 4);
    poke(bytes, 208, section, 4);
    for (std::size_t i = 0; i < imports.size(); ++i) {
        poke(bytes, section + i * 20 + 12, bytes.size(), 4);
        bytes += imports[i] + '\0';
    }
    poke(bytes, 340, section, 4);
    poke(bytes, 344, bytes.size() - section, 4);
    poke(bytes, 348, section, 4);
    return bytes;
}

constexpr std::uint64_t elf_rpath = 15;
constexpr std::uint64_t elf_runpath = 29;

inline std::string small_elf(const Strings& imports = {}, std::uint64_t path_tag = 0,
                             const std::string& path = {}) {
    std::string bytes(512, '\0');
    poke(bytes, 0, 0x0102'464C'457F, 6);
    poke(bytes, 18, 62, 2);
    poke(bytes, 32, 64, 8);
    poke(bytes, 54, 0x0002'0038, 4); // The file has two program headers.
    std::size_t entry = 176;
    poke(bytes, 120, 2, 4);
    poke(bytes, 128, entry, 8);
    poke(bytes, 152, bytes.size() - entry, 8);
    poke(bytes, entry, 5, 8); // String offsets count from the start of the file.
    const auto add = [&](std::uint64_t tag, const std::string& text) {
        entry += 16;
        poke(bytes, entry, tag, 8);
        poke(bytes, entry + 8, bytes.size(), 8);
        bytes += text + '\0';
    };
    for (const auto& import : imports) {
        add(1, import);
    }
    add(path_tag, path);
    poke(bytes, 64, 1, 4);
    poke(bytes, 96, bytes.size(), 8);
    return bytes;
}

} // namespace cudoctor
