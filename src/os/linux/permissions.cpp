#include "os/permissions.hpp"

#include <sys/stat.h>

namespace cudoctor {

bool lacks_execute_bit(const std::string& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 &&
           (status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) == 0;
}

} // namespace cudoctor
