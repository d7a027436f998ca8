#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "collect/files/one_file.hpp"
#include "model/finding.hpp"
#include "os/host.hpp"

// The functions of api/ take a request and return values. They print nothing and keep nothing.
namespace cudoctor::api {

/// A session is what a front end lends to the commands. Each callback may be empty.
struct Session {
    const Host* host = nullptr;
    Progress progress;
    std::function<void(const Message&)> tell; ///< This gets a line for a person who waits.
    /// A repair can reveal another fault. Its steps are taken only if this approves of them.
    std::function<bool(const Plan&)> approve;
};

/// "cudoctor 1.2.3"
std::string_view name_and_version();
Message bad_value(std::string_view option, const std::string& value, std::string_view allowed);

} // namespace cudoctor::api
