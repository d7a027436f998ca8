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

std::int64_t RecordedChange::backup_megabytes() const {
    constexpr std::uint64_t megabyte = 1000000;
    return static_cast<std::int64_t>((backup_bytes + megabyte - 1) / megabyte);
}

} // namespace cudoctor
