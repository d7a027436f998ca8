#pragma once

#include <string>
#include <vector>

// data/indexes.toml explains the fields.
namespace cudoctor {

struct MakersIndex {
    std::string framework;
    std::string word;
    std::string page;
    bool has_local_versions = false;
};

const std::vector<MakersIndex>& makers_indexes();
/// True for the address of an index of nightly builds, or of builds for other makers' GPUs.
bool is_unlisted_index(const std::string& url);
/// Returns how the names of the framework's plug-ins for the GPU start, or "" if it needs none.
const std::string& plug_in_prefix(const std::string& framework);

} // namespace cudoctor
