#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/enum_names.hpp"
#include "base/result.hpp"

namespace cudoctor {

enum class FileError : std::uint8_t {
    Missing,
    Denied,
    NotAFile,
    ReadFailed,
    TooLarge,
    WrongFormat,
    Truncated,
    Malformed,
    NoAnswer,
};
constexpr auto names_of(FileError /*tag*/) {
    return enum_names("missing", "denied", "not-a-file", "read-failed", "too-large", "wrong-format",
                      "truncated", "malformed", "no-answer");
}

template <typename T>
using FileResult = Result<T, FileError>;

/// An open file is read at offsets, because the libraries that we examine can be gigabytes long.
class File {
public:
    virtual ~File() = default;
    virtual std::uint64_t size() const = 0;
    /// Fills all of `buffer`, or returns false.
    virtual bool read_at(std::uint64_t offset, std::span<char> buffer) const = 0;
};

} // namespace cudoctor
