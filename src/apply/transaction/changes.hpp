#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "base/paths.hpp"
#include "os/editor.hpp"

namespace cudoctor {

struct Content {
    enum class Kind : std::uint8_t {
        Nothing,
        CopyOf,
        LinkTo,
        Edit, ///< A file that exists gets the source's bytes, and keeps its owner, mode and links.
    };
    Kind kind = Kind::Nothing;
    std::string source;

    bool is_file() const { return kind == Kind::CopyOf || kind == Kind::Edit; }
};

/// Changes describes the state that a repair wants, regardless of the current state.
class Changes {
public:
    struct FileChange {
        std::string path;
        Content content;
    };

    explicit Changes(Paths paths) : paths_(paths) {}

    /// A later call for the same path replaces the earlier one.
    void put(const std::string& path, Content content) {
        files_.try_emplace(paths_.key(path), FileChange{path}).first->second.content =
            std::move(content);
    }
    void take_away(const std::string& path) { put(path, {}); }
    const std::map<std::string, FileChange>& files() const { return files_; }

    /// Emptied folders under these paths are removed, because Python would import an empty folder.
    Strings pruned_folders;
    std::map<std::string, std::optional<SavedValue>> variables;

private:
    Paths paths_;
    std::map<std::string, FileChange> files_;
};

} // namespace cudoctor
