#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/message.hpp"

namespace cudoctor {

/// A library that wheels expect the system to have. data/system-libraries.toml explains the fields.
struct SystemLibrary {
    std::string title;
    std::string debian;
    std::string ubuntu;
    std::string fedora;
    std::string conda;
    std::optional<Message> on_windows;
    std::map<std::string, std::string> avoided_by;
};

std::optional<SystemLibrary> find_system_library(std::string_view file_name);

} // namespace cudoctor
