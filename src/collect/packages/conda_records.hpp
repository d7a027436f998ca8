#pragma once

#include <string>
#include <vector>

#include "model/snapshot.hpp"
#include "os/host.hpp"

namespace cudoctor {

/// Holds what conda-meta says of one package.
struct CondaRecord {
    std::string name;
    std::string version;
    std::string metadata; ///< This is the name of its .dist-info or .egg-info, if it has one.
    std::string files;    ///< Each line is a path within the site, with forward slashes.
};

/// Returns no records unless the Python is a conda environment's own.
std::vector<CondaRecord> read_conda_records(const Host& host, const Python& python);

} // namespace cudoctor
