#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "formats/python/markers.hpp"

namespace cudoctor {

/// `from ..a.b import c` has the level 2, the module "a.b" and the name "c".
struct SourceImport {
    std::string module;
    std::size_t level = 0;
    Strings names;
    std::size_t offset = 0; ///< The statement starts at this byte.
};

/// `np.linalg.inv` after `import numpy as np` has the name "numpy.linalg.inv".
struct AttributeUse {
    std::string name;
    std::size_t offset = 0;
};

/// Says what a module does on every import, as far as its text shows.
struct ModuleSource {
    /// These statements always run, and their failure ends the import.
    std::vector<SourceImport> imports;
    /// These attributes of other packages' modules are always read.
    std::vector<AttributeUse> attributes;
    std::vector<SourceImport> star_imports; ///< The conditional ones are listed too.
    Strings optional_names; ///< The last names in the imports that may be skipped or may fail.
    std::vector<std::size_t> bound; ///< These are the sorted hashes of its top-level names.

    /// True if a top-level statement may bind the name. Others may bind it in less obvious ways.
    bool binds(std::string_view name) const;
};

/// `own_package` is the top-level package of the module, whose attributes are left out.
ModuleSource scan_module(std::string_view text, std::string_view own_package,
                         const MarkerSubject& python);

} // namespace cudoctor
