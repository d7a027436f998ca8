#include "formats/python/index_page.hpp"

#include <re2/re2.h>

#include "base/text.hpp"

namespace cudoctor {

std::vector<IndexedWheel> read_index_page(std::string_view html, const std::string& page) {
    static const RE2 link(
        R"re(href=["']((?:[^"'#\s]*/)?(\w[\w.+-]*\.whl))#sha256=([0-9a-f]{64})["'])re");
    const std::string scheme(before(page, "//"));
    const std::string site = scheme + "//" + std::string(before(after(page, "//"), "/"));
    std::vector<IndexedWheel> wheels;
    re2::StringPiece rest(html.data(), html.size());
    for (IndexedWheel wheel;
         RE2::FindAndConsume(&rest, link, &wheel.url, &wheel.name, &wheel.sha256);) {
        if (wheel.url.starts_with('/')) {
            wheel.url.insert(0, wheel.url.starts_with("//") ? scheme : site);
        } else if (!wheel.url.starts_with("https://") && !wheel.url.starts_with("http://")) {
            wheel.url.insert(0, page);
        }
        wheels.push_back(wheel);
    }
    return wheels;
}

} // namespace cudoctor
