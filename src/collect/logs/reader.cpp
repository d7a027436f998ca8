#include "collect/logs/reader.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/lists.hpp"
#include "collect/logs/facts.hpp"

namespace cudoctor {
namespace {

constexpr std::ptrdiff_t most_libraries = 32;
constexpr std::size_t most_quotes = 3;

/// Describes the ending as a shell or an IDE would, so that the signatures match it.
std::string describe_ending(const CommandEnding& ending) {
    constexpr std::int64_t illegal_instruction = 4;
    if (ending.by_signal) {
        return fmt::format("terminated by signal {}{}\n", ending.status,
                           ending.status == illegal_instruction ? " (SIGILL)" : "");
    }
    return ending.status > 0xFFFF ? fmt::format("exit code 0x{:08X}\n", ending.status)
                                  : fmt::format("exit code {}\n", ending.status);
}

} // namespace

LogReader::LogReader(const std::string& encoding)
    : decoders_{LogDecoder(encoding), LogDecoder(encoding)},
      matcher_([this](const Match& match) { hear(match); }) {}

void LogReader::feed(std::string_view bytes, Stream stream) {
    decoders_.at(static_cast<std::size_t>(stream)).feed(bytes, text_);
    pass_on();
}

void LogReader::pass_on() {
    reading_.empty = reading_.empty && trim(text_).empty();
    matcher_.feed(text_);
    text_.clear();
}

void LogReader::hear(const Match& match) {
    const Signature& signature = *match.signature;
    const KnownStatus* const status =
        signature.family.empty()
            ? signature.status
            : find_status(signature.family, parse_integer(match.value(Slot::Status)).value_or(-1));
    if (status != nullptr) {
        add_once(reading_.statuses, status->status);
    }
    if (const KnownSymptom* const symptom =
            status != nullptr ? status->symptom : signature.symptom) {
        note_symptom(*symptom, match);
    } else if (!signature.is_exclusive()) {
        add_facts(match, reading_);
    }
}

void LogReader::note_symptom(const KnownSymptom& symptom, const Match& match) {
    const std::string library = match.value(Slot::Library);
    Sighting* sighting = find_first(sightings_, [&](const Sighting& s) {
        return s.symptom == &symptom && equal_ignoring_case(s.library, library);
    });
    if (sighting == nullptr) {
        if (std::ranges::count(sightings_, &symptom, &Sighting::symptom) == most_libraries) {
            sightings_.erase(std::ranges::find(sightings_, &symptom, &Sighting::symptom));
        }
        sighting = &sightings_.emplace_back(Sighting{&symptom, library});
    }
    if (sighting->quotes.size() < most_quotes && !contains(sighting->quoted, match.signature)) {
        sighting->quoted.push_back(match.signature);
        sighting->quotes.push_back(match.quote());
        sighting->quotes.back().line *= past_the_end_ ? 0 : 1;
    }
    add_facts(match, reading_);
}

LogReading LogReader::finish(const std::optional<CommandEnding>& ending) {
    for (auto& decoder : decoders_) {
        decoder.finish(text_);
        reading_.lost_text = reading_.lost_text || decoder.has_lost_text();
    }
    pass_on();
    matcher_.finish();
    if (ending) {
        past_the_end_ = true;
        matcher_.feed(describe_ending(*ending));
        matcher_.finish();
    }
    std::ranges::stable_sort(sightings_, {}, &Sighting::symptom);
    const auto shows_any = [&](const Strings& ids) {
        return std::ranges::any_of(sightings_,
                                   [&](const Sighting& s) { return contains(ids, s.symptom->id); });
    };
    for (auto& sighting : sightings_) {
        const KnownSymptom& known = *sighting.symptom;
        if (known.code && !shows_any(known.unless) &&
            (known.only_with.empty() || shows_any(known.only_with))) {
            reading_.symptoms.push_back(sighting.symptom->make(sighting.library));
            reading_.symptoms.back().quotes = std::move(sighting.quotes);
        }
    }
    reading_.ending = ending;
    complete_facts(reading_);
    return std::move(reading_);
}

} // namespace cudoctor
