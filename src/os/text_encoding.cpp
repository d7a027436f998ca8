#include "os/text_encoding.hpp"

#include <algorithm>
#include <memory>
#include <uchardet.h>

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace cudoctor {
namespace {

std::string detect(std::string_view bytes) {
    // uchardet's confidence grows with the characters it has seen, so a short sample is repeated.
    constexpr std::ptrdiff_t enough = 24;
    constexpr std::size_t sample_size = 4096;
    const auto first =
        static_cast<std::size_t>(std::ranges::find_if_not(bytes, is_ascii) - bytes.begin());
    const std::string sample =
        std::string(bytes.substr(first - std::min(first, sample_size / 16), sample_size)) + "\n";
    const auto telling = std::ssize(sample) - std::ranges::count_if(sample, is_ascii);
    const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
    for (std::ptrdiff_t shown = 0; shown < enough; shown += std::max<std::ptrdiff_t>(telling, 1)) {
        uchardet_handle_data(detector.get(), sample.data(), sample.size());
    }
    uchardet_data_end(detector.get());
    return uchardet_get_charset(detector.get());
}

} // namespace

DecodedText to_text(std::string_view bytes, const std::string& encoding) {
    std::string text = decode_marked_text(bytes);
    // uchardet 0.0.7 cannot detect UTF-8, because it takes an emoji for an invalid sequence.
    if (encoding.empty() && is_valid_utf8(text)) {
        return {std::move(text), "UTF-8"};
    }
    const std::string name = encoding.empty() ? detect(text) : encoding;
    return convert_to_utf8(text, name).value_or(DecodedText{text, name, false});
}

} // namespace cudoctor
