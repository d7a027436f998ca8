#include <algorithm>

#include "base/encoding.hpp"
#include "render/text/text.hpp"

namespace cudoctor {

std::string align(const std::vector<Strings>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], display_width(printable(row[i])));
        }
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string cell = printable(row[i]);
            line.append(cell).append(widths[i] + 2 - display_width(cell), ' ');
        }
        text.append(trim(line)) += '\n';
    }
    return text;
}

} // namespace cudoctor
