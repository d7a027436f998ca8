#include "formats/binary/embedded_names.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t count_limit = 1000;
constexpr std::size_t longest_name = 128;

bool is_name_character(char c) {
    return is_alphanumeric(c) || c == '_' || c == '-' || c == '.' || c == '+';
}

/// Reads the characters around a position in a file. Each is one or two bytes wide.
class Surroundings {
public:
    Surroundings(std::string_view bytes, std::size_t at, std::ptrdiff_t width)
        : bytes_(bytes), at_(static_cast<std::ptrdiff_t>(at)), width_(width) {}

    /// Returns 1 for a position outside the bytes, or for a wide character above 0xFF.
    char operator[](std::ptrdiff_t index) const {
        const std::ptrdiff_t at = at_ + index * width_;
        if (at < 0 || at + width_ > std::ssize(bytes_)) {
            return 1;
        }
        const auto first = static_cast<std::size_t>(at);
        return width_ == 2 && bytes_[first + 1] != 0 ? char{1} : bytes_[first];
    }

    bool goes_on_with(std::string_view letters) const {
        std::ptrdiff_t index = 0;
        return std::ranges::all_of(letters, [&](char c) { return ((*this)[++index] | 0x20) == c; });
    }

    /// Returns the name only if it is a whole string or a list entry. A name inside a sentence or a
    /// path is not one that the program loads.
    std::string whole_name() const {
        constexpr auto reach = static_cast<std::ptrdiff_t>(longest_name / 2);
        std::ptrdiff_t index = 0;
        while (index > -reach && is_name_character((*this)[index - 1])) {
            --index;
        }
        const char lead = (*this)[index - 1];
        std::string name;
        for (; index < reach && is_name_character((*this)[index]); ++index) {
            name += (*this)[index];
        }
        const bool ends = (*this)[index] == 0 || (*this)[index] == ';';
        return ends && !contains(std::string_view(" /\\%"), lead) ? name : "";
    }

private:
    std::string_view bytes_;
    std::ptrdiff_t at_;
    std::ptrdiff_t width_;
};

std::string name_with_dot_at(std::string_view bytes, std::size_t dot, Os os) {
    if (os == Os::Linux) {
        const Surroundings around(bytes, dot, 1);
        const std::string name = around.goes_on_with("so") ? around.whole_name() : "";
        const bool numbered = trim(after(name, ".so"), ".0123456789").empty();
        return name.starts_with("lib") && has_text(name, ".so") && numbered && !name.ends_with('.')
                   ? name
                   : "";
    }
    const Surroundings around(bytes, dot, Surroundings(bytes, dot, 1)[1] == 0 ? 2 : 1);
    const std::string name = around.goes_on_with("dll") ? around.whole_name() : "";
    return name.size() > 4 && lower(name).ends_with(".dll") ? name : "";
}

void scan(const File& file, std::uint64_t begin, std::uint64_t end, Os os, Strings& names) {
    constexpr std::uint64_t step = std::uint64_t{1} << 20U;
    constexpr std::uint64_t margin = 2 * longest_name;
    std::string bytes;
    for (std::uint64_t at = begin; at < end; at += step) {
        const std::uint64_t lead = std::min(at, margin);
        bytes.resize(std::min(lead + step + margin, file.size() - (at - lead)));
        require(file.read_at(at - lead, bytes), FileError::ReadFailed);
        for (std::size_t dot = bytes.find('.', lead); dot < lead + step;
             dot = bytes.find('.', dot + 1)) {
            const std::string name = name_with_dot_at(bytes, dot, os);
            if (name.empty() || names.size() >= count_limit) {
                continue;
            }
            add_once(names, name);
            // A preceding narrow string's last letter and terminator look like a wide character.
            if (bytes[dot + 1] == 0) {
                add_once(names, name.substr(1));
            }
        }
    }
}

} // namespace

FileResult<Strings> read_embedded_names(const File& file, Os os, ByteRange skipped) {
    return guarded([&] {
        require(skipped.offset <= file.size() && skipped.size <= file.size() - skipped.offset,
                FileError::Truncated);
        Strings names;
        scan(file, 0, skipped.offset, os, names);
        scan(file, skipped.offset + skipped.size, file.size(), os, names);
        return names;
    });
}

} // namespace cudoctor
