#pragma once

#include "rules/libraries/libraries.hpp"
#include "tables/libraries.hpp"

namespace cudoctor {

/// Gathers the libraries that a fix supplies, from the disk or from wheels, and makes the steps
/// after which the loader chooses them.
class LibrarySupply {
public:
    LibrarySupply(const Snapshot& snapshot, const Consumer& consumer)
        : snapshot_(&snapshot), consumer_(&consumer), paths_(snapshot.paths()) {}

    /// Makes the loader choose the copy in the first of `folders`, and search the others too.
    void let_win(const Component& component, const Strings& folders);
    /// `has_lost_file` is true if the wheel is installed, so that pip must write it again.
    void download(const Component& component, const Wheel& wheel, bool has_lost_file);

    /// Call this before the next two, because it settles where the wheels' libraries will lie.
    Fix install_wheels();
    /// Renames the copies that no search path can outrank.
    Fix set_aside_rivals() const { return rivals_; }
    /// Makes the links that are needed, and puts the folders on the search path.
    Fix extend_search();

private:
    struct Download {
        const Component* component;
        Wheel wheel;
    };
    struct Link {
        std::string name;
        std::string target;
    };

    bool is_linked(const std::string& folder, const std::string& name,
                   const std::string& file) const;
    std::string own_folder() const;
    Fix make_links();

    const Snapshot* snapshot_;
    const Consumer* consumer_;
    Paths paths_;
    Fix rivals_;
    std::vector<Download> downloads_;
    bool rewrite_ = false;
    std::vector<Link> links_;
    Strings search_folders_;
};

} // namespace cudoctor
