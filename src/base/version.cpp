#include "base/version.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace cudoctor {

Version::Version(std::initializer_list<int> parts) : parts_(parts) {
    for (const int number : parts) {
        text_ += (text_.empty() ? "" : ".") + std::to_string(number);
    }
}

Version Version::parse(std::string_view text) {
    constexpr std::size_t part_limit = 16;
    text = trim(text);
    Version version;
    std::size_t start = 0;
    while (start < text.size() && is_digit(text[start]) && version.size() < part_limit) {
        int number = 0;
        const auto [end, error] =
            std::from_chars(text.data() + start, text.data() + text.size(), number);
        if (error != std::errc()) {
            break;
        }
        const auto length = static_cast<std::size_t>(end - text.data());
        version.parts_.push_back(number);
        version.text_ = text.substr(0, length);
        if (length == text.size() || text[length] != '.') {
            break;
        }
        start = length + 1;
    }
    return version;
}

Version Version::first(std::size_t count) const {
    Strings parts = split(text_, '.');
    parts.resize(std::min(count, parts.size()));
    return parse(join(parts, "."));
}

std::strong_ordering Version::operator<=>(const Version& other) const {
    for (std::size_t i = 0; i < std::max(size(), other.size()); ++i) {
        if (part(i) != other.part(i)) {
            return part(i) <=> other.part(i);
        }
    }
    return std::strong_ordering::equal;
}

} // namespace cudoctor
