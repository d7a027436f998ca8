#pragma once

#include <cerrno>

#include "base/file.hpp"

namespace cudoctor {

inline FileError last_file_error() {
    switch (errno) {
    case ENOENT:
    case ENOTDIR:
    case ELOOP:
    case ENAMETOOLONG:
        return FileError::Missing;
    case EACCES:
    case EPERM:
        return FileError::Denied;
    case EISDIR:
        return FileError::NotAFile;
    default:
        return FileError::ReadFailed;
    }
}

} // namespace cudoctor
