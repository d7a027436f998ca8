#pragma once

#include <string>

#include "model/finding.hpp"

namespace cudoctor {

/// Holds a code's page from data/codes.toml, in one language.
struct CodePage {
    std::string code;
    std::string title;
    std::string what;
    std::string why;
    Strings fix;
};
CodePage page_of(Code code, Language language);

/// Returns the advice on the code's page, for use when too little is known to give a command.
Fix general_fix(Code code);

} // namespace cudoctor
