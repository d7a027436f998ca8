#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/enum_names.hpp"
#include "base/text.hpp"

namespace cudoctor {

/// Says why the loader looks in a place.
enum class SearchRule : std::uint8_t {
    FullPath,
    AlreadyLoaded,
    KnownDll,
    LibraryFolder,
    ProgramFolder,
    AddedFolder,
    SystemFolder,
    CurrentFolder,
    Path,
    Rpath,
    LdLibraryPath,
    Runpath,
    LdCache,
    DefaultFolder,
    ToolkitVariable, ///< Only a build's search for nvcc has this rule and the next.
    DefaultToolkit,
};
constexpr auto names_of(SearchRule /*tag*/) {
    return enum_names("full-path", "already-loaded", "known-dll", "library-folder",
                      "program-folder", "added-folder", "system-folder", "current-folder", "path",
                      "rpath", "ld-library-path", "runpath", "ld-cache", "default-folder",
                      "toolkit-variable", "default-toolkit");
}

/// A place is a file path that the loader tries.
struct Place {
    std::string path;
    SearchRule rule = SearchRule::FullPath;
};

enum class Verdict : std::uint8_t {
    Chosen,
    Shadowed,          ///< The file would load, but the search ends before it.
    WrongArchitecture, ///< The loader skips the file.
    Damaged,           ///< The search fails at this file.
    Unreadable,        ///< The file could not be read, so the outcome is unknown.
};
constexpr auto names_of(Verdict /*tag*/) {
    return enum_names("chosen", "shadowed", "wrong-architecture", "damaged", "unreadable");
}

struct Candidate {
    Place place;
    Verdict verdict = Verdict::Chosen;
};

/// Records one search for one name.
struct Resolution {
    std::string name;
    std::string requester;             ///< This is the path of the requesting file.
    std::vector<Place> searched;       ///< Lists all places in order, even those after a hit.
    std::vector<Candidate> candidates; ///< Lists the places where a file exists.
    Strings forwarded;                 ///< Lists the symbols that the requester forwards here.

    const Candidate* find(Verdict verdict) const {
        const auto found = std::ranges::find(candidates, verdict, &Candidate::verdict);
        return found != candidates.end() ? &*found : nullptr;
    }
    const Candidate* chosen() const { return find(Verdict::Chosen); }
};

} // namespace cudoctor
