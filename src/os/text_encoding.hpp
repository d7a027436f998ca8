#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cudoctor {

struct DecodedText {
    std::string text;     ///< This is UTF-8.
    std::string encoding; ///< The bytes were read in this encoding.
    bool complete = true; ///< False if some bytes were no text in it.
};

/// Turns bytes from outside into text. Without an `encoding`, uchardet names that of bytes which
/// are not Unicode already.
DecodedText to_text(std::string_view bytes, const std::string& encoding = {});

/// Calls the system's converter. The result is none if that does not have the encoding.
std::optional<DecodedText> convert_to_utf8(std::string_view bytes, const std::string& encoding);

} // namespace cudoctor
