#include "os/gbk.hpp"

#include <iconv.h>

#include <cstdint>

#include "base/text.hpp"

namespace cudoctor {
namespace {

std::string convert(iconv_t converter, std::string input) {
    const bool available = reinterpret_cast<std::intptr_t>(converter) != -1;
    std::string output(input.size() * 3, '\0');
    char* from = input.data();
    char* to = output.data();
    std::size_t left = input.size();
    std::size_t room = output.size();
    while (left > 0) {
        if (available) {
            iconv(converter, &from, &left, &to, &room);
        }
        if (left > 0) {
            *to++ = is_ascii(*from) ? *from : '?';
            ++from;
            --left;
            --room;
        }
    }
    output.resize(output.size() - room);
    return output;
}

} // namespace

std::string from_gbk(std::string_view bytes) {
    static iconv_t converter = iconv_open("UTF-8", "GBK");
    return convert(converter, std::string(bytes));
}

std::string to_gbk(std::string_view text) {
    static iconv_t converter = iconv_open("GBK", "UTF-8");
    return convert(converter, std::string(text));
}

} // namespace cudoctor
