#include "os/gbk.hpp"

#include "os/windows/win32.hpp"

namespace cudoctor {
namespace {

constexpr UINT gbk = 936;

} // namespace

std::string from_gbk(std::string_view bytes) { return from_code_page(gbk, bytes); }

std::string to_gbk(std::string_view text) {
    const std::wstring wide = widen(text);
    std::string bytes(wide.size() * 2, '\0');
    bytes.resize(static_cast<std::size_t>(
        WideCharToMultiByte(gbk, WC_NO_BEST_FIT_CHARS, wide.data(), static_cast<int>(wide.size()),
                            bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr)));
    return bytes;
}

} // namespace cudoctor
