#include "collect/logs/signatures.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

const DataNode& fact_tables() {
    static const DataNode file = load_data("logs/facts.toml");
    return file;
}

/// Replaces each <name> by that phrase of common.toml.
Pattern compile(std::string text) {
    while (has_text(text, "<")) {
        const std::string name(before(after(text, "<"), ">"));
        text =
            replace_all(text, join({"<", name, ">"}, ""), common_log_table()["phrases"].text(name));
    }
    return Pattern::compile(text);
}

void add_statuses(std::vector<Signature>& all) {
    std::vector<Signature> named;
    for (const auto& known : known_statuses()) {
        named.push_back({.pattern = Pattern::compile(known.status.name), .status = &known});
    }
    // Longer names come first, because one name may be a prefix of another.
    std::ranges::stable_sort(named, std::greater(),
                             [](const Signature& s) { return s.pattern.key.size(); });
    append(all, std::move(named));
    for (const auto& family : status_tables().rows("family")) {
        for (const auto& text : family.texts("match")) {
            all.push_back({.pattern = compile(text), .family = family.text("id")});
        }
    }
}

void add_facts(std::vector<Signature>& all) {
    for (const auto& row : fact_tables().rows("fact")) {
        for (const auto& text : row.texts("match")) {
            all.push_back(
                {.pattern = compile(text),
                 .package = row.text("package"),
                 .framework = row.text("framework"),
                 .capability = row.version("capability"),
                 .is_sdk = row.flag("sdk"),
                 .device = parse_enum<Device>(row.text("device")).value_or(Device::Unknown),
                 .os = parse_enum<Os>(row.text("os"))});
        }
    }
    for (const auto& name : fact_tables()["packages"].texts("names")) {
        all.push_back({.pattern = compile(name + " {row} [0-9]"), .package = name});
    }
}

} // namespace

const std::vector<Signature>& signatures() {
    static const std::vector<Signature> all = [] {
        std::vector<Signature> found;
        for (const auto& symptom : known_symptoms()) {
            for (const auto& text : symptom.row->texts("match")) {
                found.push_back({.pattern = compile(text), .symptom = &symptom});
            }
        }
        add_statuses(found);
        add_facts(found);
        return found;
    }();
    return all;
}

const std::string& regex_named(std::string_view name) {
    return common_log_table()["regexes"].text(name);
}

Strings restorable_stems() {
    Strings stems = common_log_table()["libraries"].texts("stems");
    for (const auto& component : components()) {
        append(stems, component.stems);
    }
    for (const int major : {8, 9}) {
        for (const auto& part : cudnn_layout(major).parts) {
            stems.push_back(part.stem);
        }
    }
    return stems;
}

std::vector<Dependency> implied_dependencies(const std::string& package, const Version& release) {
    for (const auto& row : fact_tables()["pairs"].rows("rows")) {
        const Version first = row.version("from");
        if (row.text("package") == package && release >= first &&
            release.first(2) <= row.version("to")) {
            const Version start = row.version("anchor_from");
            const Version anchor{start.major(), start.minor() + release.minor() - first.minor()};
            return {{row.text("anchor"), "==" + anchor.text() + ".*"}};
        }
    }
    return {};
}

} // namespace cudoctor
