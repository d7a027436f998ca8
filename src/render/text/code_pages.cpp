#include "render/text/text.hpp"
#include "render/text/wrap.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t line_width = 80;

std::string paragraph(const std::string& text, const std::string& lead) {
    return lead + wrap(text, lead.size(), lead.size(), line_width) + '\n';
}

} // namespace

std::string render_code_page(const CodePage& page, Language language) {
    const auto heading = [&](const Message& words) { return "\n" + words.in(language) + "\n"; };
    std::string text = page.code + ": " + page.title + "\n";
    text += heading(Message("page.what")) + paragraph(page.what, "  ");
    text += heading(Message("page.why")) + paragraph(page.why, "  ");
    text += heading(Message("page.fix"));
    for (const auto& step : page.fix) {
        text += paragraph(step, "  - ");
    }
    return text;
}

std::string render_code_list(const std::vector<CodePage>& pages) {
    constexpr std::size_t code_width = 27;
    std::string text;
    for (const auto& page : pages) {
        text += page.code + std::string(code_width - page.code.size(), ' ') + page.title + '\n';
    }
    return text;
}

} // namespace cudoctor
