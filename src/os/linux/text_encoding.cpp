#include <cstdint>
#include <iconv.h>
#include <map>

#include "base/text.hpp"
#include "os/text_encoding.hpp"

namespace cudoctor {

std::optional<DecodedText> convert_to_utf8(std::string_view bytes, const std::string& encoding) {
    // Standard Shift-JIS has a yen sign where CP932 has the backslash of Windows paths.
    const std::string name = equal_ignoring_case(encoding, "SHIFT_JIS") ? "CP932" : encoding;
    // A log is converted line by line, and opening a converter costs more than a line does.
    // The cache is never destroyed, because glibc 2.17 runs no destructors for a thread.
    thread_local auto& converters = *new std::map<std::string, iconv_t>();
    if (!converters.contains(name)) {
        converters[name] = iconv_open("UTF-8", name.empty() ? "unknown" : name.c_str());
    }
    iconv_t converter = converters[name];
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    std::string input(bytes);
    DecodedText decoded{std::string(input.size() * 4, '\0'), encoding};
    char* from = input.data();
    char* to = decoded.text.data();
    std::size_t left = input.size();
    std::size_t room = decoded.text.size();
    while (iconv(converter, &from, &left, &to, &room) == static_cast<std::size_t>(-1) && room > 0) {
        decoded.complete = false;
        *to++ = '?';
        ++from;
        --left;
        --room;
    }
    iconv(converter, nullptr, nullptr, &to, &room); // Some converters buffer a character.
    decoded.text.resize(decoded.text.size() - room);
    return decoded;
}

} // namespace cudoctor
