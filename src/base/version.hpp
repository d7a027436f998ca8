#pragma once

#include <compare>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace cudoctor {

/// Holds dotted numbers such as 450.80.02. Missing parts compare as zero; no parts means unknown.
class Version {
public:
    Version() = default;
    Version(std::initializer_list<int> parts);

    /// Reads the numbers at the start of `text`: "2.6.0+cu124" gives 2.6.0, and "False" is unknown.
    static Version parse(std::string_view text);
    /// Decodes CUDA's version number: 12040 is 12.4.
    static Version from_cuda_number(int number) { return {number / 1000, number % 1000 / 10}; }

    bool known() const { return !parts_.empty(); }
    std::size_t size() const { return parts_.size(); }
    int part(std::size_t index) const { return index < parts_.size() ? parts_[index] : 0; }
    int major() const { return part(0); }
    int minor() const { return part(1); }
    Version first(std::size_t count) const;
    /// Returns the version as it was written, with any leading zeros.
    const std::string& text() const { return text_; }

    std::strong_ordering operator<=>(const Version& other) const;
    bool operator==(const Version& other) const { return std::is_eq(*this <=> other); }

private:
    std::vector<int> parts_;
    std::string text_;
};

} // namespace cudoctor
