// https://packaging.python.org/en/latest/specifications/version-specifiers/
#include "formats/python/package_version.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/text.hpp"

namespace cudoctor {
namespace {

using Number = PackageVersion::Number;

bool take(std::string_view& rest, std::string_view word) {
    const bool found = rest.starts_with(word);
    rest.remove_prefix(found ? word.size() : 0);
    return found;
}

void skip_separator(std::string_view& rest) {
    rest.remove_prefix(!rest.empty() && has_text("-_.", rest.substr(0, 1)) ? 1 : 0);
}

std::optional<Number> take_number(std::string_view& rest, std::string_view mark = {}) {
    constexpr std::size_t digit_limit = 18;
    std::string_view next = rest;
    const bool marked = take(next, mark);
    const std::string_view digits = next.substr(0, next.find_first_not_of("0123456789"));
    if (!marked || digits.empty() || digits.size() > digit_limit) {
        return std::nullopt;
    }
    rest = next.substr(digits.size());
    return parse_integer(digits);
}

/// Consumes a segment such as "-beta.2", in which both separators and the number may be absent.
std::optional<Number> take_segment(std::string_view& rest,
                                   std::initializer_list<std::string_view> spellings) {
    std::string_view next = rest;
    skip_separator(next);
    if (std::ranges::none_of(spellings, [&](std::string_view word) { return take(next, word); })) {
        return std::nullopt;
    }
    skip_separator(next);
    rest = next;
    return take_number(rest).value_or(0);
}

bool read_local(std::string_view text, PackageVersion& version) {
    for (const auto& piece :
         split(replace_all(replace_all(std::string(text), "-", "."), "_", "."), '.')) {
        if (piece.empty() || !std::ranges::all_of(piece, is_alphanumeric)) {
            return false;
        }
        const std::string number =
            piece.substr(std::min(piece.find_first_not_of('0'), piece.size()));
        const bool numeric = std::ranges::all_of(piece, is_digit);
        version.local.emplace_back(numeric ? number.size() + 1 : 0, numeric ? number : piece);
    }
    return !version.local.empty();
}

Number part(const PackageVersion& version, std::size_t index) {
    return index < version.release.size() ? version.release[index] : 0;
}

std::strong_ordering compare_start(const PackageVersion& one, const PackageVersion& other,
                                   std::size_t parts) {
    std::strong_ordering order = one.epoch <=> other.epoch;
    for (std::size_t i = 0; i < parts && std::is_eq(order); ++i) {
        order = part(one, i) <=> part(other, i);
    }
    return order;
}

/// 1.0.dev1 comes before 1.0a1, which comes before 1.0.
auto suffix_rank(const PackageVersion& version) {
    const int stage = version.dev && !version.post ? -1 : 3;
    return std::tuple(version.pre.value_or(std::pair(stage, Number{0})), version.post.value_or(-1),
                      version.dev.value_or(std::numeric_limits<Number>::max()));
}

/// "<2" does not allow 2.0rc1, and ">2" does not allow 2.post1.
bool is_beyond(PackageVersion found, PackageVersion bound, bool below) {
    if (below && !bound.pre && !bound.dev) {
        bound.dev = 0;
    }
    if (!below && found.post && !bound.post && !bound.dev) {
        found.post = found.dev = std::nullopt;
    }
    return below ? found < bound : found > bound;
}

} // namespace

std::optional<PackageVersion> PackageVersion::parse(std::string_view text) {
    const std::string lowered = lower(trim(text));
    std::string_view rest = lowered;
    take(rest, "v");
    PackageVersion version;
    std::optional<Number> number = take_number(rest);
    if (number && take(rest, "!")) {
        version.epoch = *number;
        number = take_number(rest);
    }
    for (; number; number = take_number(rest, ".")) {
        version.release.push_back(*number);
    }
    if (const auto alpha = take_segment(rest, {"alpha", "a"})) {
        version.pre = {0, *alpha};
    } else if (const auto beta = take_segment(rest, {"beta", "b"})) {
        version.pre = {1, *beta};
    } else if (const auto candidate = take_segment(rest, {"preview", "pre", "rc", "c"})) {
        version.pre = {2, *candidate};
    }
    version.post = take_number(rest, "-");
    version.post = version.post ? version.post : take_segment(rest, {"post", "rev", "r"});
    version.dev = take_segment(rest, {"dev"});
    const bool ends = take(rest, "+") ? read_local(rest, version) : rest.empty();
    return ends && !version.release.empty() ? std::optional(std::move(version)) : std::nullopt;
}

std::strong_ordering PackageVersion::operator<=>(const PackageVersion& other) const {
    const auto order = compare_start(*this, other, std::max(release.size(), other.release.size()));
    if (std::is_neq(order)) {
        return order;
    }
    const auto suffixes = suffix_rank(*this) <=> suffix_rank(other);
    return std::is_neq(suffixes) ? suffixes : local <=> other.local;
}

std::optional<Specifier> Specifier::parse(std::string_view clause) {
    clause = trim(clause);
    Specifier specifier;
    for (const std::string_view comparison : signs) {
        if (specifier.comparison.empty() && take(clause, comparison)) {
            specifier = {std::string(comparison), std::string(trim(clause))};
        }
    }
    const std::string& text = specifier.text;
    if (specifier.comparison.empty() || text.find_first_of(" \t;)") != std::string::npos) {
        return std::nullopt;
    }
    if (specifier.comparison == "===") {
        return text.empty() ? std::nullopt : std::optional(specifier);
    }
    const bool is_prefix = text.ends_with(".*");
    auto version = PackageVersion::parse(text.substr(0, text.size() - (is_prefix ? 2 : 0)));
    const bool matches = specifier.comparison == "==" || specifier.comparison == "!=";
    if (!version || (!matches && (is_prefix || !version->local.empty())) ||
        (is_prefix && (version->pre || version->post || version->dev || !version->local.empty())) ||
        (specifier.comparison == "~=" && version->release.size() < 2)) {
        return std::nullopt;
    }
    specifier.version = std::move(*version);
    return specifier;
}

bool Specifier::allows(std::string_view candidate) const {
    auto found = PackageVersion::parse(candidate);
    if (comparison == "===" || !found) {
        return comparison == "===" && equal_ignoring_case(candidate, text);
    }
    if (version.local.empty()) {
        found->local.clear();
    }
    const std::size_t parts = version.release.size();
    if (comparison == "==" || comparison == "!=") {
        const auto order =
            text.ends_with('*') ? compare_start(*found, version, parts) : *found <=> version;
        return std::is_eq(order) == (comparison == "==");
    }
    if (comparison == "~=") {
        return *found >= version && std::is_eq(compare_start(*found, version, parts - 1));
    }
    if (comparison.size() == 1) {
        return is_beyond(std::move(*found), version, comparison == "<");
    }
    return comparison == "<=" ? *found <= version : *found >= version;
}

std::optional<std::vector<Specifier>> parse_specifiers(std::string_view text) {
    std::vector<Specifier> specifiers;
    for (const auto& clause : split(text, ',')) {
        if (auto specifier = Specifier::parse(clause)) {
            specifiers.push_back(std::move(*specifier));
        } else if (!trim(clause).empty()) {
            return std::nullopt;
        }
    }
    return specifiers;
}

} // namespace cudoctor
