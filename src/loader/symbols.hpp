#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "loader/image_store.hpp"
#include "loader/trace.hpp"

// The loader checks symbols after it finds the files. An unreadable table counts as complete.
namespace cudoctor {

/// Returns what the step's requester needs and `provider` lacks. On Windows these are exports
/// (error 127). On Linux they are symbol versions, and for NVIDIA's libraries also symbols: other
/// libraries, especially glibc, move their symbols between files.
Strings missing_exports(ImageStore& images, const Resolution& step, const std::string& provider);

/// Returns the needed symbols that the step's chosen DLL forwards, grouped by target DLL.
std::map<std::string, Strings> forwarded_symbols(ImageStore& images, const Resolution& step);

/// Holds the ELF files of a process, any of which may define a symbol for any other.
class SymbolScope {
public:
    SymbolScope(const ImageStore& images, const Strings& paths);

    /// Returns the sorted symbols that `path` needs and no file defines. Versions are ignored.
    Strings undefined_in(const std::string& path);
    /// Returns the sorted `symbols` that no file defines.
    Strings lacks(Strings symbols);

private:
    std::map<std::string, std::unique_ptr<Image>> images_;
};

} // namespace cudoctor
