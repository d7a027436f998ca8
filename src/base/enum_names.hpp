#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace cudoctor {

/// Lists the names of an enum's values for JSON, data files and message ids. An enum opts in by
/// declaring `names_of` beside itself, with the names in the order of its values.
template <typename... Names>
constexpr auto enum_names(Names... names) {
    return std::array<std::string_view, sizeof...(Names)>{names...};
}

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
    return names_of(value).at(static_cast<std::size_t>(value));
}

template <typename Enum>
constexpr std::optional<Enum> parse_enum(std::string_view name) {
    constexpr auto names = names_of(Enum{});
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names.at(i) == name) {
            return static_cast<Enum>(i);
        }
    }
    return std::nullopt;
}

} // namespace cudoctor
