#include "model/repair.hpp"

#include "base/text.hpp"

namespace cudoctor {

std::string RecordedChange::command_text() const {
    Strings words;
    for (const auto& word : command) {
        words.push_back(has_text(word, " ") ? '"' + word + '"' : word);
    }
    return join(words, " ");
}

} // namespace cudoctor
