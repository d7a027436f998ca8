#pragma once

#include <string>
#include <vector>

#include "model/snapshot.hpp"
#include "render/text/text.hpp"

// These functions render the text of `which` and `deps`.
namespace cudoctor {

/// Lists, for each load of one library, the chosen copy and the rejected copies.
std::string render_choices(const std::vector<LoadOf>& loads, const Paths& paths,
                           const TextStyle& style);
std::string render_program_choice(const LoadOf& start, const TextStyle& style);
struct TreeLine {
    std::string branches;
    Message text;
    bool is_gap = false;
};
/// Places each library under the first library that needs it.
std::vector<TreeLine> load_tree(const Consumer& consumer, const Paths& paths, bool verbose);
std::string render_tree(const Consumer& consumer, const Paths& paths, const TextStyle& style);
/// Prints one line for each library that will not load or link.
std::string render_gaps(const std::vector<LoadOf>& gaps, const Paths& paths,
                        const TextStyle& style);

} // namespace cudoctor
