#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace cudoctor {

/// Redacts the folder names in a report with an allowlist of words. No denylist could cover every
/// colleague, customer and server that a path may name.
class FolderNames {
public:
    /// The `allowed` words must be in lower case.
    explicit FolderNames(const Strings& allowed) : allowed_(allowed.begin(), allowed.end()) {}

    /// Replaces the unlisted words in the text's paths. A word always gets the same substitute.
    std::string filter(std::string_view text);

private:
    bool is_allowed(const std::string& word, bool follows_dot) const;
    std::string substitute_for(const std::string& word);
    std::string filter_folder(std::string_view name);
    std::string filter_path(std::string_view path);

    std::set<std::string, std::less<>> allowed_;
    std::map<std::string, std::size_t> numbers_;
};

/// Returns the runs of ASCII letters in the text, in lower case.
Strings letter_runs(std::string_view text);

} // namespace cudoctor
