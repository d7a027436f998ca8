// https://packaging.python.org/en/latest/specifications/binary-distribution-format/
#include "formats/python/wheel_record.hpp"

#include <cstdint>

#include "base/encoding.hpp"

namespace cudoctor {
namespace {

/// Uses the URL-safe alphabet, without padding.
std::string to_base64(std::string_view bytes) {
    constexpr std::string_view alphabet =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    constexpr unsigned bits_per_letter = 6;
    std::string text;
    unsigned buffer = 0;
    unsigned bits = 0;
    for (const char byte : bytes) {
        buffer = (buffer << 8U) | static_cast<std::uint8_t>(byte);
        for (bits += 8; bits >= bits_per_letter; bits -= bits_per_letter) {
            text += alphabet[(buffer >> (bits - bits_per_letter)) % alphabet.size()];
        }
    }
    if (bits > 0) {
        text += alphabet[(buffer << (bits_per_letter - bits)) % alphabet.size()];
    }
    return text;
}

/// A path that contains a comma is quoted.
std::string path_of_row(std::string_view row) {
    std::string path(before(row, ","));
    if (const std::size_t end = row.rfind("\",");
        row.starts_with('"') && end != 0 && end != std::string_view::npos) {
        path = replace_all(std::string(row.substr(1, end - 1)), "\"\"", "\"");
    }
    return replace_all(path, "\\", "/");
}

} // namespace

Strings read_record_paths(std::string_view text) {
    Strings paths = split_lines(text);
    for (auto& row : paths) {
        row = path_of_row(row);
    }
    return paths;
}

std::map<std::string, std::string> read_wheel_record(std::string_view text) {
    constexpr std::string_view marker = ",sha256=";
    std::map<std::string, std::string> hashes;
    for (; !text.empty(); text = after(text, "\n")) {
        const std::string_view line = before(text, "\n");
        const std::size_t at = line.rfind(marker);
        if (at == std::string_view::npos) {
            continue;
        }
        // Some tools do not quote a path that contains a comma.
        const std::string path = line.starts_with('"')
                                     ? path_of_row(line)
                                     : replace_all(std::string(line.substr(0, at)), "\\", "/");
        hashes.emplace(path, before(line.substr(at + marker.size()), ","));
    }
    return hashes;
}

bool spells_digest(std::string_view written, std::string_view digest) {
    const std::string url_safe =
        replace_all(replace_all(std::string(trim(written, "=")), "+", "-"), "/", "_");
    return url_safe == to_base64(digest) || lower(written) == to_hex(digest);
}

} // namespace cudoctor
