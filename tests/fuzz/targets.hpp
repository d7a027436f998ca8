#pragma once

#include <span>
#include <string_view>

// Each target passes arbitrary bytes through a parser, and then through the rules and renderers
// that trust the parser. It returns whether the parser accepted the bytes. A crash, an exception or
// a broken invariant is a bug.
namespace cudoctor::fuzz {

struct Target {
    std::string_view name;
    bool (*run)(std::string_view bytes);
};

bool startup_manifest(std::string_view bytes);

std::span<const Target> targets();
/// Throws if no target has this name.
const Target& target_named(std::string_view name);

} // namespace cudoctor::fuzz
