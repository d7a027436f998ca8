#pragma once

#include <string>
#include <string_view>

namespace cudoctor {

/// The text with REDACTED in place of each credential: a URL's user, password, query and tokens,
/// the value of a pair such as `password=`, an Authorization header, and a well-known kind of
/// token. JSON stays valid, and a second call changes nothing.
std::string hide_credentials(std::string_view text);

/// Whether a variable or a setting of this name holds a credential.
bool names_credential(std::string_view name);

} // namespace cudoctor
