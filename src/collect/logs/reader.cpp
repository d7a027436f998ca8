#include "collect/logs/reader.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/lists.hpp"
#include "collect/logs/facts.hpp"
#include "collect/logs/interpreter.hpp"
#include "collect/logs/traceback.hpp"

namespace cudoctor {
namespace {

constexpr std::ptrdiff_t most_libraries = 32;
constexpr std::size_t end_size = 8192;
constexpr int best_rank = 3;

/// Ranks a line that has a message: source code that would print it comes last, after prose.
int rank_of(const std::string& line) {
    static const RE2 source(
        R"(^\W*(?:\d+\s+)?(?:raise|except|assert|print|warnings\.warn|logger\.\w+)[ (])");
    static const RE2 labelled(R"((?:Error|Exception|Warning|ERROR|WARNING|error|fatal)\b ?[:\]])");
    static const RE2 prose(R"(\b(?:I|my|me|we|you get|same|anyone|thanks)\b|[我了吗])");
    if (RE2::PartialMatch(line, source)) {
        return 0;
    }
    if (RE2::PartialMatch(line, prose)) {
        return 1;
    }
    return RE2::PartialMatch(line, labelled) ? best_rank : 2;
}

/// Returns the log from its last sign of finished work on, if that is near its end, or else "".
std::string text_from_success(const std::string& tail) {
    static const RE2 success(regex_named("success"));
    static const RE2 failure(regex_named("failure"));
    constexpr std::size_t last_lines = 6;
    const Strings lines = split_lines(tail);
    std::string text;
    for (std::size_t back = 1; back <= std::min(lines.size(), last_lines); ++back) {
        const std::string& line = lines[lines.size() - back];
        text.insert(0, line + "\n");
        if (RE2::PartialMatch(line, failure)) {
            break;
        }
        if (RE2::PartialMatch(line, success)) {
            return has_text(tail, "IMPORT FAILED") ? "" : text;
        }
    }
    return {};
}

/// True if the log ends with finished work, and no known fault comes after that.
bool shows_success(const std::string& tail) {
    const std::string text = text_from_success(tail);
    if (text.empty()) {
        return false;
    }
    bool has_fault = false;
    Matcher matcher([&](const Match& match) {
        const KnownSymptom* const symptom = match.signature->symptom;
        has_fault = has_fault ||
                    (symptom != nullptr ? symptom->code != Code::HarmlessMessage && symptom->code
                                        : match.signature->is_exclusive());
    });
    matcher.feed(text);
    matcher.finish();
    return !has_fault;
}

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
    head_.append(text_, 0, end_size - head_.size());
    tail_.append(text_, text_.size() - std::min(text_.size(), end_size));
    tail_.erase(0, tail_.size() - std::min(tail_.size(), end_size));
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
    constexpr int most_tries = 8;
    const std::string library = match.value(Slot::Library);
    const std::string rest = match.value(Slot::Rest) + match.value(Slot::Name);
    Sighting* sighting = find_first(sightings_, [&](const Sighting& s) {
        return s.symptom == &symptom && equal_ignoring_case(s.library, library) && s.rest == rest;
    });
    if (sighting == nullptr) {
        if (std::ranges::count(sightings_, &symptom, &Sighting::symptom) == most_libraries) {
            sightings_.erase(std::ranges::find(sightings_, &symptom, &Sighting::symptom));
        }
        sighting = &sightings_.emplace_back(Sighting{&symptom, library, rest});
    }
    if (sighting->rank < best_rank && sighting->tries < most_tries) {
        ++sighting->tries;
        Quote quote = match.quote();
        if (const int rank = rank_of(quote.text); rank > sighting->rank) {
            quote.line *= past_the_end_ ? 0 : 1;
            sighting->quote = std::move(quote);
            sighting->excerpt = match.excerpt();
            sighting->values = *match.values;
            sighting->rank = rank;
        }
    }
    add_facts(match, reading_);
}

void LogReader::add_symptoms() {
    std::ranges::stable_sort(sightings_, {}, &Sighting::symptom);
    const auto shows_any = [&](const Strings& ids) {
        return std::ranges::any_of(sightings_,
                                   [&](const Sighting& s) { return contains(ids, s.symptom->id); });
    };
    for (auto& sighting : sightings_) {
        const KnownSymptom& known = *sighting.symptom;
        if (!known.code || shows_any(known.unless) ||
            (!known.only_with.empty() && !shows_any(known.only_with))) {
            continue;
        }
        Traceback traceback = read_traceback(sighting.excerpt, sighting.quote.line);
        Placeholders values;
        for (const auto& [slot, value] : sighting.values) {
            values.emplace_back(name_of(slot), value);
        }
        Symptom symptom = (traceback.is_frozen ? known.when_frozen() : known).make(values);
        if (symptom.is_general && sighting.rank == 0) {
            continue;
        }
        symptom.traceback = std::move(traceback);
        symptom.quote = std::move(sighting.quote);
        if (symptom.severity != Severity::Note) {
            find_interpreter(sighting.excerpt.before + sighting.excerpt.rest, reading_);
        }
        reading_.symptoms.push_back(std::move(symptom));
    }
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
    add_symptoms();
    find_interpreter(tail_, reading_);
    find_interpreter(head_, reading_);
    reading_.went_on = ending ? ending->status == 0 : !sightings_.empty() && shows_success(tail_);
    reading_.ending = ending;
    complete_facts(reading_);
    return std::move(reading_);
}

} // namespace cudoctor
