// The layout is that of the System V ABI for x86-64.
#include "apply/hook/library_alias.hpp"

#include <cstdint>
#include <initializer_list>

namespace cudoctor {
namespace {

constexpr std::uint64_t header_size = 64;
constexpr std::uint64_t segment_size = 56;
constexpr std::uint64_t segment_count = 3;
constexpr std::uint64_t entry_size = 16;
constexpr std::uint64_t entry_count = 8;
constexpr std::uint64_t symbol_size = 24;
constexpr std::uint64_t hash_size = 16;

constexpr std::uint64_t dynamic_at = header_size + segment_count * segment_size;
constexpr std::uint64_t symbols_at = dynamic_at + entry_count * entry_size;
constexpr std::uint64_t hash_at = symbols_at + symbol_size;
constexpr std::uint64_t strings_at = hash_at + hash_size;

void add_numbers(std::string& bytes, unsigned width, std::initializer_list<std::uint64_t> numbers) {
    for (const std::uint64_t number : numbers) {
        for (unsigned index = 0; index < width; ++index) {
            bytes += static_cast<char>(number >> (8U * index));
        }
    }
}

void add_segment(std::string& bytes, std::uint64_t type, std::uint64_t at, std::uint64_t size,
                 std::uint64_t alignment) {
    constexpr std::uint64_t read_and_write = 6; // glibc writes into the dynamic table.
    add_numbers(bytes, 4, {type, read_and_write});
    add_numbers(bytes, 8, {at, at, at, size, size, alignment});
}

} // namespace

std::string library_alias(const std::string& name, const std::string& target) {
    constexpr std::uint64_t shared_object = 3;
    constexpr std::uint64_t x86_64 = 62;
    constexpr std::uint64_t pt_load = 1;
    constexpr std::uint64_t pt_dynamic = 2;
    constexpr std::uint64_t pt_gnu_stack = 0x6474e551; // Without this, the stack is executable.
    constexpr std::uint64_t page_size = 4096;
    constexpr std::uint64_t dt_needed = 1;
    constexpr std::uint64_t dt_hash = 4;
    constexpr std::uint64_t dt_strtab = 5;
    constexpr std::uint64_t dt_symtab = 6;
    constexpr std::uint64_t dt_strsz = 10;
    constexpr std::uint64_t dt_syment = 11;
    constexpr std::uint64_t dt_soname = 14;
    const std::string strings = '\0' + name + '\0' + target + '\0';

    std::string bytes = "\177ELF\2\1\1"; // The file is 64-bit, little-endian, ELF version 1.
    bytes.resize(16);
    add_numbers(bytes, 2, {shared_object, x86_64});
    add_numbers(bytes, 4, {1});
    add_numbers(bytes, 8, {0, header_size, 0});
    add_numbers(bytes, 4, {0});
    add_numbers(bytes, 2, {header_size, segment_size, segment_count, 0, 0, 0});
    add_segment(bytes, pt_load, 0, strings_at + strings.size(), page_size);
    add_segment(bytes, pt_dynamic, dynamic_at, entry_count * entry_size, 8);
    add_segment(bytes, pt_gnu_stack, 0, 0, 16);
    add_numbers(bytes, 8,
                {dt_soname, 1, dt_needed, name.size() + 2, dt_hash, hash_at, dt_symtab, symbols_at,
                 dt_syment, symbol_size, dt_strtab, strings_at, dt_strsz, strings.size(), 0, 0});
    bytes.resize(hash_at);               // The symbol table holds only the null symbol.
    add_numbers(bytes, 4, {1, 1, 0, 0}); // The hash table has one bucket and one chain, both empty.
    return bytes + strings;
}

} // namespace cudoctor
