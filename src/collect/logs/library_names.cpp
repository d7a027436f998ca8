#include "collect/logs/library_names.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <re2/re2.h>

#include "base/text.hpp"
#include "collect/logs/signatures.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t longest_name = 64;

bool is_break(char c) { return c == '\n' || c == '\r'; }
bool is_name_character(char c) { return is_alphanumeric(c) || has_text("_.+-", {&c, 1}); }

/// Returns the library name that `word` starts with, or "".
std::string name_at_start_of(const std::string& word) {
    static const RE2 name(R"((?i)^[.+-]*(\w[\w.+-]*?\.(?:dll|pyd|so(?:\.\d+)*))(?:$|[.-]))");
    std::string found;
    RE2::PartialMatch(word, name, &found);
    return found;
}

/// True if the line after `end` continues a name that the console has wrapped.
bool continues(std::string_view text, std::size_t end, const std::string& word) {
    const std::string_view next = text.substr(end + 1, 3);
    if (const bool unfinished = name_at_start_of(word).empty(); unfinished || next.size() < 3) {
        return unfinished;
    }
    const bool short_number = is_digit(next[0]) && !is_digit(next[2]) && next[1] != '%';
    return has_text(word, ".so") &&
           ((next[0] == '.' && is_digit(next[1])) || (short_number && !is_letter(word.back())));
}

/// Returns the word around `offset`. The word starts no earlier than `earliest`.
std::string word_around(std::string_view text, std::size_t offset, std::size_t earliest,
                        bool bounded) {
    std::size_t begin = offset;
    std::size_t end = offset;
    const auto word = [&] { return without_line_breaks(text.substr(begin, end - begin)); };
    const auto widen = [&] {
        while (begin > earliest && is_name_character(text[begin - 1])) {
            --begin;
        }
        while (end < text.size() && end - offset < longest_name && is_name_character(text[end])) {
            ++end;
        }
    };
    widen();
    if (begin > earliest && is_break(text[begin - 1])) {
        const std::string own = name_at_start_of(word());
        if (bounded || own.empty() || (!own.starts_with("lib") && has_text(own, ".so"))) {
            --begin;
            widen();
        }
    }
    if (end < text.size() && is_break(text[end]) && continues(text, end, word())) {
        ++end;
        widen();
    }
    return word();
}

struct KnownName {
    std::string stem;
    bool is_dll = false;
    Span span;
    Span number;
};

const std::map<std::string, std::string>& stems_by_skeleton() {
    static const auto stems = [] {
        std::map<std::string, std::string> found;
        for (const auto& stem : restorable_stems()) {
            found.emplace(skeleton_of(stem), stem);
        }
        return found;
    }();
    return stems;
}

/// Returns the longest known library name that covers the span's last byte.
std::optional<KnownName> find_known(std::string_view skeleton, Span span) {
    std::optional<KnownName> best;
    const std::size_t from = span.end - std::min(span.end, longest_name);
    const std::string_view near = skeleton.substr(0, span.end + longest_name);
    for (const auto& [letters, stem] : stems_by_skeleton()) {
        const std::size_t place = near.substr(from).rfind(letters, span.end - 1 - from);
        if (place == std::string_view::npos) {
            continue;
        }
        const std::size_t at = from + place;
        const std::size_t stem_end = at + letters.size();
        const bool is_so =
            near.substr(0, at).ends_with("lib") && near.substr(stem_end).starts_with("so");
        const std::size_t digits = stem_end + (is_so ? 2 : 0);
        const Span number{digits,
                          std::min(near.find_first_not_of("0123456789", digits), near.size())};
        const Span whole = is_so ? Span{at - 3, number.end} : Span{at, number.end + 3};
        if ((is_so || near.substr(number.end).starts_with("dll")) && whole.end >= span.end &&
            (!best || whole.size() > best->span.size())) {
            best = {stem, !is_so, whole, number};
        }
    }
    return best;
}

/// Restores the dots in a soname's number, so that 110 becomes 11.0.
std::string restore_soname_number(const std::string& digits, const std::string& stem) {
    const bool one_digit_major = digits.front() != '1' || stem == "cuda" || stem == "nvidia-ml";
    const std::size_t major = std::min<std::size_t>(one_digit_major ? 1 : 2, digits.size());
    return digits.substr(0, major) + (digits.size() == major + 1 ? "." + digits.substr(major) : "");
}

std::string restore(const KnownName& name, const Passage& passage) {
    const std::string digits(passage.skeleton(name.number));
    if (!name.is_dll) {
        Strings parts = split_words(without_line_breaks(passage.original(name.number)), " \t");
        const auto stray = std::ranges::find_if(parts, [&](const std::string& part) {
            return part.size() > 3 || (&part == parts.data() && part.starts_with('0'));
        });
        parts.erase(stray, parts.end());
        return library_file_name(name.stem,
                                 parts.size() == 1 ? restore_soname_number(parts[0], name.stem)
                                                   : join(parts, "."),
                                 Os::Linux);
    }
    if (!digits.starts_with("64") || digits.size() == 2) {
        return name.stem + (digits.empty() ? "" : "_" + digits) + ".dll";
    }
    std::string number = digits.substr(2);
    if (name.stem == "nvrtc" || name.stem == "nvJitLink") { // An example is nvrtc64_112_0.dll.
        number.insert(number.size() - 1, "_");
    }
    return library_file_name(name.stem, number, Os::Windows);
}

/// Restores a name from text such as "fbgemm dll" or "libfoo so 1". Only its last word is kept.
std::string restore_unknown(const Passage& passage, Span span) {
    static const RE2 dll(R"((?i)(\w+?) ?(dll|pyd)$)");
    static const RE2 so(R"((?i)\b(lib\w+?) ?so ?(\d*)$)");
    const std::string text = without_line_breaks(
        passage.original({span.end - std::min(span.end, longest_name), span.end}));
    if (text.find_first_of(".:,") != std::string::npos) {
        return {}; // The punctuation is there, so this is a word such as STATUS_DLL_NOT_FOUND.
    }
    std::string stem;
    std::string ending;
    if (RE2::PartialMatch(text, dll, &stem, &ending)) {
        return stem + "." + ending;
    }
    return RE2::PartialMatch(text, so, &stem, &ending)
               ? stem + ".so" + (ending.empty() ? "" : "." + ending)
               : "";
}

} // namespace

std::string read_library_name(const Passage& passage, Span span, bool bounded) {
    const std::size_t last = passage.offset_of(span.end - 1);
    const std::size_t earliest = std::max(bounded ? passage.offset_of(span.begin) : 0,
                                          last - std::min(last, 2 * longest_name));
    // Digits from the next line may have joined the soname's number.
    const std::size_t letter = passage.skeleton().find_last_not_of("0123456789", span.end - 1);
    std::string written =
        name_at_start_of(word_around(passage.text(), passage.offset_of(letter), earliest, bounded));
    const auto known = find_known(passage.skeleton(), span);
    if (!known) {
        return written.empty() ? restore_unknown(passage, span) : written;
    }
    // A word may hold more than the known name, as caffe2_nvrtc.dll does, or only its end.
    const std::string letters = skeleton_of(written);
    const bool whole = has_text(letters, skeleton_of(known->stem));
    const bool punctuated = !known->is_dll || known->number.size() == 0 || has_text(written, "_");
    if (whole && punctuated) {
        return written;
    }
    const std::string joined = without_line_breaks(passage.original(known->span));
    std::string rejoined = name_at_start_of(joined);
    return !rejoined.empty() && !whole ? rejoined : restore(*known, passage);
}

} // namespace cudoctor
