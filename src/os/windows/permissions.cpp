#include "os/permissions.hpp"

namespace cudoctor {

bool lacks_execute_bit(const std::string& /*path*/) { return false; }

} // namespace cudoctor
