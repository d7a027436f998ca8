#pragma once

#include <string>

#include "model/code_page.hpp"

namespace cudoctor {

std::string render_page(const CodePage& page, Language language);
/// Every code with its title, one to a line.
std::string render_code_list(Language language);

} // namespace cudoctor
