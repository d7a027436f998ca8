#pragma once

#include <span>
#include <string_view>

// Each target takes any bytes through a parser, and on through the rules and renderers that trust
// it. It returns whether the parser accepted them. A crash, an exception or a broken promise is a
// find.
namespace cudoctor::fuzz {

struct Target {
    std::string_view name;
    bool (*run)(std::string_view bytes);
};

bool startup_manifest(std::string_view bytes);

std::span<const Target> targets();
/// Throws if there is none of this name.
const Target& target_named(std::string_view name);

} // namespace cudoctor::fuzz
