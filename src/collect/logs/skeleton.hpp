#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// A text's skeleton is its letters, in lower case, its digits and its Chinese characters. Wrapping,
// flattening and lost punctuation leave it as it is, so signatures are matched on it.
namespace cudoctor {

void append_skeleton(std::string_view text, std::string& skeleton);
std::string skeleton_of(std::string_view text);

/// A stretch of a skeleton.
struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;

    std::size_t size() const { return end - begin; }
    bool overlaps(const Span& other) const { return begin < other.end && other.begin < end; }
};

/// A text beside its skeleton, to read back what the skeleton has dropped.
class Passage {
public:
    Passage(std::string_view text, std::string_view skeleton) : text_(text), skeleton_(skeleton) {}

    std::string_view text() const { return text_; }
    std::string_view skeleton() const { return skeleton_; }
    /// Where a byte of the skeleton stands in the text.
    std::size_t offset_of(std::size_t position) const;
    /// The text from the span's first byte to its last.
    std::string_view original(Span span) const;
    /// Whether one number runs on from the byte before this one.
    bool splits_number(std::size_t position) const;

private:
    std::string_view text_;
    std::string_view skeleton_;
    mutable std::vector<std::uint32_t> offsets_; ///< Made on demand; most passages need none.
};

std::string without_line_breaks(std::string_view text);

} // namespace cudoctor
