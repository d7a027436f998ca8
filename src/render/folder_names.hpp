#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace cudoctor {

/// Lets only listed words into the folders' names of a report. No list of what to remove could hold
/// every colleague, customer and server that a path may name.
class FolderNames {
public:
    /// `allowed` are in lower case.
    explicit FolderNames(const Strings& allowed) : allowed_(allowed.begin(), allowed.end()) {}

    /// The text with a substitute for each other word in its paths. A word always gets the same
    /// one.
    std::string filter(std::string_view text);

private:
    bool is_allowed(const std::string& word, bool follows_dot) const;
    std::string substitute_for(const std::string& word);
    std::string filter_folder(std::string_view name);
    std::string filter_path(std::string_view path);

    std::set<std::string, std::less<>> allowed_;
    std::map<std::string, std::size_t> numbers_;
};

/// The runs of ASCII letters in the text, in lower case.
Strings letter_runs(std::string_view text);

} // namespace cudoctor
