#pragma once

#include <string_view>
#include <utility>

#include "base/file.hpp"
#include "base/message.hpp"

namespace cudoctor {

/// Returns the message "PATH cannot be read: REASON".
inline Message unreadable(std::string_view path, Message reason) {
    return Message("file.cannot-read").with("path", path).with("reason", std::move(reason));
}

inline Message unreadable(std::string_view path, FileError reason) {
    return unreadable(path, Message::of("file-error", reason));
}

} // namespace cudoctor
