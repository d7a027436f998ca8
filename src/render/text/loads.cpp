#include "render/text/loads.hpp"

#include "model/describe.hpp"

namespace cudoctor {
namespace {

Message outcome_of(const LibraryUse& use, const Paths& paths) {
    if (use.chosen() == nullptr) {
        return use.copies.empty()
                   ? Message("loads.nothing")
                   : Message("loads.unusable").with("path", use.copies.front().file.path);
    }
    const LibraryFile& chosen = use.chosen()->file;
    Message file = component_of(use.name) != nullptr ? describe_file(chosen, paths)
                                                     : Message::verbatim(chosen.path);
    if (!use.missing_symbols.empty()) {
        return Message("loads.lacks")
            .with("file", file)
            .with("symbol", use.missing_symbols.front());
    }
    if (!use.undefined_symbols.empty()) {
        return Message("loads.undefined")
            .with("file", file)
            .with("symbol", use.undefined_symbols.front());
    }
    return file;
}

Message describe_use(const LibraryUse& use, const Paths& paths) {
    Message name = Message::verbatim(use.name);
    if (use.by_name) {
        name = use.feature == Feature::Delayed
                   ? Message("loads.delayed").with("name", use.name)
                   : Message("loads.at-run-time").with("name", use.name);
    }
    return Message("summary.located").with("what", name).with("folder", outcome_of(use, paths));
}

/// True if a library that is not NVIDIA's loads without a fault from a system location.
bool is_system_noise(const LibraryUse& use) {
    if (use.is_gap() || component_of(use.name) != nullptr || is_driver_library(use.name)) {
        return false;
    }
    const SearchRule rule = use.chosen()->rule;
    return rule == SearchRule::KnownDll || rule == SearchRule::SystemFolder ||
           rule == SearchRule::LdCache || rule == SearchRule::DefaultFolder ||
           rule == SearchRule::AlreadyLoaded;
}

class Tree {
public:
    Tree(const Consumer& consumer, const Paths& paths, bool verbose)
        : uses_(&consumer.libraries), paths_(paths), children_(uses_->size() + 1) {
        // A library is recorded after its importer, so going backwards visits the children first.
        for (std::size_t index = uses_->size(); index-- > 0;) {
            const LibraryUse& use = (*uses_)[index];
            if (!verbose && children_[index].empty() && is_system_noise(use)) {
                ++hidden_;
                continue;
            }
            auto& siblings = children_[parent_of(index)];
            siblings.insert(siblings.begin(), index);
        }
    }

    std::vector<TreeLine> draw() const {
        std::vector<TreeLine> lines;
        draw(uses_->size(), "", lines);
        if (hidden_ > 0) {
            lines.push_back({.text = Message("loads.hidden").with("count", hidden_)});
        }
        return lines;
    }

private:
    /// Returns the importer's index. The index after the last library stands for the consumer.
    std::size_t parent_of(std::size_t index) const {
        for (std::size_t other = 0; other < index; ++other) {
            const LibraryCopy* const chosen = (*uses_)[other].chosen();
            if (chosen != nullptr && paths_.same(chosen->file.path, (*uses_)[index].needed_by)) {
                return other;
            }
        }
        return uses_->size();
    }

    void draw(std::size_t parent, const std::string& indent, std::vector<TreeLine>& lines) const {
        for (const std::size_t child : children_[parent]) {
            // The branches are drawn in ASCII, which every code page has.
            const bool last = child == children_[parent].back();
            const LibraryUse& use = (*uses_)[child];
            lines.push_back(
                {indent + (last ? "`- " : "|- "), describe_use(use, paths_), use.is_gap()});
            draw(child, indent + (last ? "   " : "|  "), lines);
        }
    }

    const std::vector<LibraryUse>* uses_;
    Paths paths_;
    std::vector<std::vector<std::size_t>> children_;
    int hidden_ = 0;
};

std::string render_search(const LibraryUse& use, const TextStyle& style) {
    std::string text;
    for (const auto& place :
         style.verbose ? describe_search(use).details : std::vector<Message>()) {
        text += render_line(Message("summary.labelled")
                                .with("label", Message::of("evidence", Evidence::Kind::Searched))
                                .with("text", place),
                            style, "  ");
    }
    return text;
}

} // namespace

std::string render_choices(const std::vector<LoadOf>& loads, const Paths& paths,
                           const TextStyle& style) {
    std::string text;
    for (const auto& [consumer, use] : loads) {
        text += render_line(
            Message("loads.heading").with("name", use->name).with("framework", consumer->title),
            style);
        if (use->copies.empty()) {
            text += render_line(Message("loads.nothing"), style, "  ");
        }
        for (const auto& copy : use->copies) {
            text += render_line(describe_copy(copy, paths).text, style, "  ");
        }
        text += render_search(*use, style);
    }
    return text;
}

std::string render_program_choice(const LoadOf& start, const TextStyle& style) {
    const LibraryUse& use = *start.use;
    std::string text = render_line(start.consumer->is_native()
                                       ? Message("loads.program-heading").with("name", use.name)
                                       : Message("loads.build-heading")
                                             .with("name", use.name)
                                             .with("framework", start.consumer->title),
                                   style);
    if (use.copies.empty()) {
        text += render_line(Message("loads.nothing"), style, "  ");
    }
    for (const auto& copy : use.copies) {
        const Version& cuda = copy.file.cuda;
        const std::string path =
            copy.file.path + (cuda.known() ? " (CUDA " + cuda.text() + ")" : "");
        const Message place = Message::of("search-rule", copy.rule);
        text += render_line(
            copy.verdict == Verdict::Chosen
                ? Message("loads.program-runs").with("path", path).with("place", place)
                : Message("loads.program-loses").with("path", path).with("place", place),
            style, "  ");
    }
    return text + render_search(use, style);
}

std::vector<TreeLine> load_tree(const Consumer& consumer, const Paths& paths, bool verbose) {
    return Tree(consumer, paths, verbose).draw();
}

std::string render_tree(const Consumer& consumer, const Paths& paths, const TextStyle& style) {
    const std::string heading(trim(consumer.title + " " + consumer.version));
    std::string text = render_line(Message::verbatim(heading), style);
    for (const auto& item : load_tree(consumer, paths, style.verbose)) {
        text += render_line(item.text, {style.language}, item.branches); // Do not wrap.
    }
    return text;
}

std::string render_gaps(const std::vector<LoadOf>& gaps, const Paths& paths,
                        const TextStyle& style) {
    std::string text = gaps.empty() ? render_line(Message("loads.no-gaps"), style) : "";
    for (const auto& gap : gaps) {
        const LibraryUse& use = *gap.use;
        text += render_line(
            Message("loads.needed-by")
                .with("line", describe_use(use, paths))
                .with("path", paths.name(use.missing_symbols.empty() ? use.needed_by
                                                                     : use.symbols_needed_by)),
            style);
    }
    return text;
}

} // namespace cudoctor
