#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "collect/collector.hpp"
#include "collect/imports/frameworks.hpp"
#include "collect/packages/binaries.hpp"
#include "collect/packages/source_search.hpp"
#include "loader/symbols.hpp"

namespace cudoctor {

/// Simulates the load of a package's binary in the process that a program would have by then.
class BinaryLoads {
public:
    BinaryLoads(Collector& collector, const Python& python, const InstalledFiles& installed,
                SourceSearch& search, const FrameworkRuns& frameworks);

    /// Returns why the binary does not load, or nothing if it does. `framework` was imported first,
    /// unless it is null.
    std::optional<ImportFault> find_fault(const PackageFiles& package, const PackageBinary& binary,
                                          const FrameworkProfile* framework);
    /// Adds the libraries that the binary loads to `uses`.
    void record(const PackageFiles& package, const PackageBinary& binary,
                const FrameworkProfile* framework, std::vector<LibraryUse>& uses);
    const Consumer* consumer_of(const FrameworkProfile* framework) const;

private:
    Process& process_of(const FrameworkProfile* framework);
    const Load& load(const PackageFiles& package, const PackageBinary& binary,
                     const FrameworkProfile* framework);
    std::string find_opened_beforehand(const PackageFiles& package, const std::string& name);
    bool depends_on(const PackageFiles& package, const std::string& other);
    std::optional<ImportFault> find_absent_symbols(const PackageFiles& package, const Load& load,
                                                   const FrameworkProfile* framework);
    std::optional<ImportFault> find_undefined(const PackageFiles& package, const Load& load,
                                              const std::string& provider,
                                              const FrameworkProfile* framework);
    std::optional<ImportFault> find_unloadable(const Load& load);

    Collector* collector_;
    const Python* python_;
    const InstalledFiles* installed_;
    SourceSearch* search_;
    const FrameworkRuns* frameworks_;
    std::unique_ptr<Process> bare_;
    std::multimap<std::string, std::pair<const PackageFiles*, std::string_view>> libraries_;
    std::map<const PackageFiles*, std::set<std::string>> dependencies_;
    std::map<const FrameworkProfile*, SymbolScope> scopes_;
    std::map<std::string, Load> loads_;
};

} // namespace cudoctor
