#include "formats/signature.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace cudoctor {

std::optional<std::string> read_start(const File& file, std::size_t size) {
    std::string start(std::min<std::uint64_t>(file.size(), size), '\0');
    return file.read_at(0, start) ? std::optional(start) : std::nullopt;
}

FileSignature signature_of(std::string_view start) {
    constexpr std::size_t tar_magic_at = 257;
    if (start.empty()) {
        return FileSignature::Empty;
    }
    if (start.size() > tar_magic_at && start.substr(tar_magic_at).starts_with("ustar") &&
        !start.starts_with("PK\x03\x04")) {
        return FileSignature::Tar;
    }
    for (const auto& [magic, signature] :
         {std::pair("PK\x03\x04", FileSignature::Zip), std::pair("PK\x05\x06", FileSignature::Zip),
          std::pair("\x1F\x8B", FileSignature::Gzip), std::pair("\3757zXZ", FileSignature::Xz),
          std::pair("MZ", FileSignature::Pe), std::pair("\177ELF", FileSignature::Elf)}) {
        if (start.starts_with(magic)) {
            return signature;
        }
    }
    const std::string text = decode_marked_text(start);
    const bool binary = std::ranges::any_of(
        text, [](char c) { return is_ascii(c) && c < ' ' && c != '\n' && c != '\r' && c != '\t'; });
    if (binary) {
        return FileSignature::Other;
    }
    return trim(text).starts_with('<') ? FileSignature::Markup : FileSignature::Text;
}

std::string headline_of(std::string_view start) {
    std::string text = decode_marked_text(start);
    for (const std::string_view element : {"<title>", "<message>", "<h1>"}) {
        if (const std::size_t at = lower(text).find(element); at != std::string::npos) {
            text = std::string(before(std::string_view(text).substr(at + element.size()), "<"));
            break;
        }
    }
    text = join(split_words(text, " \t\r\n"), " ");
    std::size_t length = std::min<std::size_t>(text.size(), 100);
    while (length > 0 && length < text.size() && is_continuation(text[length])) {
        --length;
    }
    return text.substr(0, length);
}

} // namespace cudoctor
