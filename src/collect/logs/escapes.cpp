#include "collect/logs/escapes.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include <re2/re2.h>

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace cudoctor {
namespace {

constexpr auto none = std::string_view::npos;

/// Consumes a leading run of \uXXXX or \xXX as a whole, because one character may need two escapes.
std::optional<std::string> take_numbered(std::string_view& text) {
    std::u16string units;
    while (text.starts_with("\\u") || text.starts_with("\\x")) {
        const std::size_t digits = text[1] == 'u' ? 4 : 2;
        const auto unit = parse_integer(text.substr(2, digits), 16);
        if (!unit || text.size() < 2 + digits) {
            return std::nullopt;
        }
        units += *unit == '\n' ? u'\r' : static_cast<char16_t>(*unit);
        text.remove_prefix(2 + digits);
    }
    return to_utf8(units);
}

std::string character_of_entity(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> named{
        {{"quot", "\""}, {"apos", "'"}, {"amp", "&"}, {"lt", "<"}, {"gt", ">"}, {"nbsp", " "}}};
    for (const auto& [entity, character] : named) {
        if (name == entity) {
            return std::string(character);
        }
    }
    const auto number = name.starts_with("#x") ? parse_integer(name.substr(2), 16)
                                               : parse_integer(after(name, "#"));
    if (!number || *number <= 0 || *number > 0xFFFF) {
        return {};
    }
    return to_utf8(std::u16string(1, *number == '\n' ? u'\r' : static_cast<char16_t>(*number)));
}

} // namespace

bool looks_like_json(std::string_view line) {
    const std::string_view lead = trim(before(line, "\\"));
    // In a quoted Windows path, \n and \t are not escapes but the starts of names.
    const bool drive = lead.size() > 2 && lead.ends_with(':') &&
                       !is_alphanumeric(lead[lead.size() - 3]) &&
                       !after(line, "\\").starts_with('\\') && lead[lead.size() - 2] <= 'Z' &&
                       is_letter(lead[lead.size() - 2]);
    return !drive && (lead.find_first_of("\"'") == 0 || lead.starts_with("b'") ||
                      has_text(lead, "[\"") || has_text(lead, "\":") || has_text(lead, "': '"));
}

bool unescape_json(std::string& line) {
    constexpr std::string_view escapes = "\\\"'/nrtbf";
    constexpr std::string_view meanings = "\\\"'/\r\r\t  ";
    std::string plain;
    std::string_view rest = line;
    for (std::size_t at = rest.find('\\'); at != none && at + 1 < rest.size();
         at = rest.find('\\')) {
        plain += rest.substr(0, at);
        rest.remove_prefix(at);
        if (const std::size_t index = escapes.find(rest[1]); index != none) {
            plain += meanings[index];
            rest.remove_prefix(2);
        } else if (const auto characters = take_numbered(rest);
                   characters && !characters->empty()) {
            plain += *characters;
        } else {
            return false;
        }
    }
    line = plain.append(rest);
    // Docker wraps each line in JSON. Its keys would otherwise interrupt a multi-line message.
    if (line.starts_with("{\"log\":") && has_text(line, "\r\"")) {
        line.erase(line.rfind("\r\""));
        line.erase(0, line.find('"', 6) + 1);
    }
    return true;
}

void remove_terminal_codes(std::string& line) {
    constexpr std::array<std::string_view, 9> escapes{"\x1B", "\\x1b", "\\033", "\\u001b", "#033",
                                                      "^[",   "←",     "␛",     "\uFFFD"};
    std::string plain;
    std::size_t copied = 0;
    for (std::size_t at = line.find('['); at != none; at = line.find('[', at + 1)) {
        std::size_t end = at + 1;
        while (end < line.size() && (is_digit(line[end]) || line[end] == ';' || line[end] == '?')) {
            ++end;
        }
        if (end == line.size() || !is_letter(line[end])) {
            continue;
        }
        std::string_view lead = std::string_view(line).substr(copied, at - copied);
        const bool is_colour = line[end] == 'm' && end > at + 1;
        if (!is_colour && !lead.ends_with('\x1B')) {
            continue;
        }
        const auto* const escape =
            std::ranges::find_if(escapes, [&](std::string_view e) { return lead.ends_with(e); });
        lead.remove_suffix(escape != escapes.end() ? escape->size() : 0);
        plain += lead;
        copied = end + 1;
    }
    if (copied > 0) {
        line = plain.append(line, copied);
    }
}

void remove_html(std::string& line) {
    if (has_text(line, "</") || has_text(line, "<br") || has_text(line, "<span")) {
        // Only known tags are removed, since a traceback has <module> and C++ has <int>.
        static const RE2 breaks("</?(?:br|p|div|li|pre|tr|td|h[1-6])(?: [^<>]*)?/?>");
        static const RE2 inline_tags("</?(?:span|code|b|i|em|strong|a|font|mark)(?: [^<>]*)?>");
        RE2::GlobalReplace(&line, breaks, "\r");
        RE2::GlobalReplace(&line, inline_tags, "");
    }
    std::string plain;
    std::size_t copied = 0;
    for (std::size_t at = line.find('&'); at != none; at = line.find('&', at + 1)) {
        const std::string_view near = std::string_view(line).substr(at + 1, 8);
        const std::string_view name = before(near, ";");
        if (const std::string character = name == near ? "" : character_of_entity(name);
            !character.empty()) {
            plain.append(line, copied, at - copied).append(character);
            copied = at + name.size() + 2;
        }
    }
    if (copied > 0) {
        line = plain.append(line, copied);
    }
}

} // namespace cudoctor
