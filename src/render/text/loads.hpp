#pragma once

#include <string>
#include <vector>

#include "model/snapshot.hpp"
#include "render/text/text.hpp"

// The text of `which` and `deps`.
namespace cudoctor {

/// For each load of one library, the copy that wins and those that lose.
std::string render_choices(const std::vector<LoadOf>& loads, const Paths& paths,
                           const TextStyle& style);
struct TreeLine {
    std::string branches;
    Message text;
    bool is_gap = false;
};
/// Each library under the first that asks for it.
std::vector<TreeLine> load_tree(const Consumer& consumer, const Paths& paths, bool verbose);
std::string render_tree(const Consumer& consumer, const Paths& paths, const TextStyle& style);
/// One line for each library that will not load or link.
std::string render_gaps(const std::vector<LoadOf>& gaps, const Paths& paths,
                        const TextStyle& style);

} // namespace cudoctor
