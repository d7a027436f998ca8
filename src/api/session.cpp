#include "api/session.hpp"

namespace cudoctor::api {

std::string_view name_and_version() { return "cudoctor " CUDOCTOR_VERSION; }

Message bad_value(std::string_view option, const std::string& value, std::string_view allowed) {
    return Message("usage.bad-value")
        .with("option", option)
        .with("value", value)
        .with("allowed", allowed);
}

} // namespace cudoctor::api
