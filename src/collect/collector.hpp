#pragma once

#include <map>
#include <string>
#include <vector>

#include "loader/image_store.hpp"
#include "model/snapshot.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Reads the host's files for a snapshot. A file that exists but cannot be read is noted and
/// treated as empty, so that one bad file never ends the check.
class Collector {
public:
    /// A thorough collector compares every symbol and records every search, which takes longer.
    Collector(const Host& host, bool thorough) : images_(host), thorough_(thorough) {}

    bool thorough() const { return thorough_; }

    const Host& host() const { return images_.host(); }
    Paths paths() const { return host().paths(); }
    ImageStore& images() { return images_; }

    std::string text(const std::string& path);
    /// Returns null if the file is not a valid program or library.
    const ImageHeader* header(const std::string& path);

    template <typename T>
    T value_or_note(FileResult<T> result, const std::string& path) {
        if (!result) {
            note(path, result.error());
        }
        return std::move(result).value_or({});
    }
    void note(const std::string& path, FileError reason);
    const std::vector<UnreadableFile>& unreadable() const { return unreadable_; }

    /// Returns a library's architecture and version, as far as the files tell. Results are cached.
    const LibraryFile& describe(const std::string& path);

private:
    ImageStore images_;
    bool thorough_;
    std::vector<UnreadableFile> unreadable_;
    std::map<std::string, LibraryFile> described_;
};

} // namespace cudoctor
