#pragma once

#include <string>
#include <string_view>

namespace cudoctor {

/// Replaces each credential with REDACTED: a URL's user, password, query and tokens, the value of a
/// pair such as `password=`, an Authorization header, and well-known kinds of token. JSON stays
/// valid, and a second call changes nothing.
std::string hide_credentials(std::string_view text);

bool names_credential(std::string_view name);

} // namespace cudoctor
