#include "formats/json_limits.hpp"

#include <vector>

namespace cudoctor {

bool is_past_json_limits(std::string_view text) {
    constexpr std::size_t depth_limit = 256;
    constexpr std::size_t key_limit = 4096;
    std::vector<std::size_t> keys{0}; // Counts the keys so far at each open level.
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (in_string) {
            i += c == '\\' ? 1 : 0;
            in_string = c != '"';
        } else if (c == '"') {
            in_string = true;
        } else if (c == '[' || c == '{') {
            keys.push_back(0);
        } else if ((c == ']' || c == '}') && keys.size() > 1) {
            keys.pop_back();
        } else if (c == ':') {
            ++keys.back();
        }
        if (keys.size() > depth_limit + 1 || keys.back() > key_limit) {
            return true;
        }
    }
    return false;
}

} // namespace cudoctor
