#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cudoctor {

struct DecodedText {
    std::string text;     ///< The text is UTF-8.
    std::string encoding; ///< The bytes were read in this encoding.
    bool complete = true; ///< False if some bytes were invalid in that encoding.
};

/// Converts bytes to UTF-8. Without an `encoding`, uchardet detects one unless they are Unicode.
DecodedText to_text(std::string_view bytes, const std::string& encoding = {});

/// Calls the system's converter. Returns nullopt if the system does not support the encoding.
std::optional<DecodedText> convert_to_utf8(std::string_view bytes, const std::string& encoding);

} // namespace cudoctor
