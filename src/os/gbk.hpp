#pragma once

#include <string>
#include <string_view>

// The code page of Chinese Windows, whatever the system's own is. What does not convert becomes
// a question mark, as all that is not ASCII does on a Linux without glibc's converter for it.
namespace cudoctor {

std::string from_gbk(std::string_view bytes);
std::string to_gbk(std::string_view text);

} // namespace cudoctor
