#pragma once

#include <string>

#include "apply/transaction/transaction.hpp"
#include "model/snapshot.hpp"

namespace cudoctor {

/// A scratch prefix in which pip or uv see the environment's packages, and install beside them.
class StagingPrefix {
public:
    /// The `hidden` packages count as not installed.
    StagingPrefix(Transaction& transaction, const Python& python, const Strings& hidden);

    /// `pip install ARGUMENTS`. With a --target among them it installs there, and not in the
    /// prefix.
    void install(const Strings& arguments) const;
    const std::string& prefix() const { return prefix_; }
    /// What it has installed in the prefix.
    std::vector<Package> packages() const;

private:
    void stand_in_for(const Package& package) const;
    /// Empty if the environment is for pip to change.
    std::string find_uv() const;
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
