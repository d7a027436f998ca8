#pragma once

#include <cstdint>
#include <string>

#include "base/enum_names.hpp"
#include "base/text.hpp"

namespace cudoctor {

/// Records why a module of an installed package cannot be imported or loaded.
/// docs/reference/packages.md says how the faults are found.
struct ImportFault {
    /// Each comment says what `name` holds.
    enum class Kind : std::uint8_t {
        ModuleAbsent,  ///< No installed package has this module.
        NameAbsent,    ///< The provider lacks this dotted name of a submodule or attribute.
        FileLost,      ///< This file of the provider is gone.
        OtherPython,   ///< The compiled module is for this Python version.
        LibraryFails,  ///< This library does not load. `Environment::extensions` has the details.
        SymbolsAbsent, ///< The provider's library of this name is absent or lacks the symbols.
        OtherCuda,     ///< This library is of another CUDA major than the provider.
        NoCudaVariant, ///< The package lacks this library, which it needs for the provider's CUDA.
        OldNumpy,      ///< The module was compiled for NumPy 1. The name is empty.
        OldPybind,     ///< The same through pybind11, so it loads and may compute wrong numbers.
        OldProtobuf,   ///< The provider refuses code from so old a generator. The name is empty.
        NewProtobuf,   ///< The generated code needs at least this version of the provider.
    };

    Kind kind = Kind::ModuleAbsent;
    std::string package; ///< The failing file belongs to this package.
    std::string file;
    std::int64_t line = 0; ///< The number is 0 for a compiled file.
    std::string name;
    std::string provider; ///< This installed package does not give what the file needs.
    Strings symbols;      ///< Only the first few are kept, and C++ names are demangled.
    std::int64_t symbol_count = 0;
    bool old_cxx_abi = false; ///< True if the file uses GCC's std::string from before C++11.
    bool provider_old_cxx_abi = false;
    bool certain = true; ///< False if the package may work without the file.
    Strings stopped;     ///< The import of these packages always reaches the file.
};
constexpr auto names_of(ImportFault::Kind /*tag*/) {
    return enum_names("module-absent", "name-absent", "file-lost", "other-python", "library-fails",
                      "symbols-absent", "other-cuda", "no-cuda-variant", "old-numpy", "old-pybind",
                      "old-protobuf", "new-protobuf");
}

/// These packages have installed different code under the same file names.
struct FileOverlap {
    Strings packages;
    std::string file; ///< This is one of the files.
};

/// A file of the user's comes before an installed module of the same name on the import path.
struct HiddenModule {
    std::string module;
    std::string package; ///< The name is empty for the standard library.
    std::string path;
    bool everywhere = false; ///< False if only programs in the current folder are affected.
};

/// Says what a package finds that compiles C modules for this Python when it is used.
struct BuildTools {
    bool lacks_compiler = false;
    std::string absent_header;
    bool is_asked_for = false; ///< True if the user named that package to pip.
};

} // namespace cudoctor
