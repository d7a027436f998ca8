#pragma once

#include <string>

#include "model/code_page.hpp"

namespace cudoctor {

std::string render_page(const CodePage& page, Language language);
std::string render_code_list(Language language);

} // namespace cudoctor
