#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/platform.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

// data/addons.toml explains the fields.
namespace cudoctor {

/// Holds two PEP 440 specifiers: these releases of an add-on suit those of its anchor.
struct AddOnPair {
    std::string anchor;
    std::string releases;
};

/// Describes the build of an anchor that a wheel must suit.
struct WheelTarget {
    Version release;
    Version cuda; ///< The version is unknown for a CPU build.
    Version python;
    Os os = Os::Linux;
    bool new_cxx_abi = true;
};

/// True if `cuda` is among `listed`, whose entries read "12", "12.8" or "cpu", or if none is
/// listed.
bool is_listed_cuda(const Strings& listed, const Version& cuda);

/// Describes wheels that an add-on's makers publish outside PyPI.
struct MakersWheels {
    enum class Kind : std::uint8_t { Wheel, Links, Index };
    Kind kind = Kind::Wheel;
    std::string address; ///< The address holds placeholders.
    std::string anchor;
    Strings cudas;
    Version first_python;
    Version last_python;
    std::optional<Os> os;
    std::string version;
    std::string releases;

    bool serves(const WheelTarget& target) const;
    std::string address_for(const WheelTarget& target) const;
};

/// An add-on is a compiled package that must match the package that it was built for.
struct AddOn {
    std::string package;
    std::string anchor;    ///< The add-on is compiled for this package, such as torch.
    bool optional = false; ///< True if programs run without it, so that removing it is a cure.
    bool on_pypi = false;  ///< True if PyPI has compiled wheels of it.
    bool lenient = false;  ///< True if a release outside its pair still imports.
    std::optional<Os> os;  ///< If set, the add-on is published for this system only.
    std::vector<AddOnPair> pairs;
    std::string build; ///< If set, pip compiles this source in place of PyPI's.
    Strings build_variables;
    std::vector<MakersWheels> wheels;

    /// Returns a specifier of the releases that suit the anchor's release, or "" if it is unknown.
    std::string releases_for(const Version& anchor_release) const;
    /// Returns specifiers of the anchor's releases that `release` suits; any one of them will do.
    /// The list is empty if the table does not know the release.
    Strings anchors_for(std::string_view release) const;
};

const std::vector<AddOn>& addons();
/// Takes the name in any of pip's spellings. Returns null for a package that the table lacks.
const AddOn* find_addon(std::string_view package);

/// True if the anchor's official build of this release has the new C++ ABI.
bool has_new_cxx_abi(std::string_view anchor, const Version& release, const Version& cuda);

/// An anchor has the old C++ ABI if this library of it exports this symbol.
struct OldAbiMark {
    std::string library;
    std::string symbol;
};
/// The fields are empty for an anchor that the table lacks.
OldAbiMark old_abi_mark(std::string_view anchor);

} // namespace cudoctor
