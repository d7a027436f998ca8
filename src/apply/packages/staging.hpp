#pragma once

#include <string>

#include "apply/transaction/transaction.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// Returns the uv on PATH or in its usual folder, or "".
std::string find_uv_program(const Host& host);
/// Returns the path of uv, or "" if this environment uses pip.
std::string find_uv(const Host& host, const Python& python);

/// pip or uv installs into this scratch prefix, where the environment's packages appear installed.
class StagingPrefix {
public:
    /// The `hidden` packages count as not installed.
    StagingPrefix(Transaction& transaction, const Python& python, const Strings& hidden);

    /// Runs `pip install ARGUMENTS`. It installs into the prefix, unless there is a --target.
    void install(const Strings& arguments, const Strings& constraints = {}) const;
    const std::string& prefix() const { return prefix_; }
    /// Returns the packages that have been newly installed into the prefix.
    std::vector<Package> packages() const;

private:
    void stand_in_for(const Package& package) const;
    NamedValues environment() const;
    Strings installer(bool with_prefix) const;
    void require_unchanged(const Strings& entries_before) const;
    void find_packages(const std::string& folder, std::vector<Package>& packages) const;

    const RepairContext* context_;
    const Python* python_;
    std::string prefix_;
    std::string site_;
    std::string runner_;
};

} // namespace cudoctor
