#include <map>

#include "base/text.hpp"
#include "os/text_encoding.hpp"
#include "os/windows/win32.hpp"

namespace cudoctor {
namespace {

/// Windows knows encodings by number only. Returns 0 for an unknown name.
UINT code_page_of(const std::string& name) {
    // Windows writes GBK, which uchardet reports as its superset GB18030.
    const std::map<std::string, UINT> pages{
        {"utf-8", CP_UTF8}, {"utf8", CP_UTF8}, {"gb18030", 936},   {"gbk", 936},
        {"gb2312", 936},    {"big5", 950},     {"shift-jis", 932}, {"euc-jp", 20932},
        {"uhc", 949},       {"euc-kr", 949},   {"koi8-r", 20866},  {"mac-cyrillic", 10007},
        {"tis-620", 874},   {"latin1", 28591}};
    for (const std::string_view family : {"windows-", "cp", "ibm", "iso-8859-"}) {
        if (const auto number = parse_integer(after(name, family));
            number && name.starts_with(family)) {
            return static_cast<UINT>(*number) + (family == "iso-8859-" ? 28590 : 0);
        }
    }
    return pages.contains(name) ? pages.at(name) : 0;
}

} // namespace

std::optional<DecodedText> convert_to_utf8(std::string_view bytes, const std::string& encoding) {
    const UINT page = code_page_of(replace_all(lower(encoding), "_", "-"));
    if (page == 0 || IsValidCodePage(page) == 0) {
        return std::nullopt;
    }
    const bool complete =
        bytes.empty() || MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes.data(),
                                             static_cast<int>(bytes.size()), nullptr, 0) > 0;
    return DecodedText{from_code_page(page, bytes), encoding, complete};
}

} // namespace cudoctor
