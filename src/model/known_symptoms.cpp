#include "model/known_symptoms.hpp"

#include "base/lists.hpp"

namespace cudoctor {
namespace {

std::string fill(std::string text, const Placeholders& values) {
    for (const auto& [name, value] : values) {
        text = replace_all(text, std::string("{").append(name).append("}"), value);
    }
    return text;
}

Message translate(const DataNode& sentence, const Placeholders& values) {
    return Message::translated(fill(sentence.text("en"), values),
                               fill(sentence.text("zh"), values));
}

} // namespace

const DataNode& common_log_table() {
    static const DataNode file = load_data("logs/common.toml");
    return file;
}

const DataNode& status_tables() {
    static const DataNode file = load_data("logs/statuses.toml");
    return file;
}

const std::vector<KnownSymptom>& known_symptoms() {
    static const std::vector<DataNode> rows = [] {
        std::vector<DataNode> found;
        for (const auto& name : common_log_table()["symptoms"].texts("files")) {
            append(found, load_data("logs/" + name).rows("symptom"));
        }
        return found;
    }();
    static const std::vector<KnownSymptom> all = [] {
        std::vector<KnownSymptom> symptoms;
        symptoms.reserve(rows.size());
        for (const auto& row : rows) {
            symptoms.push_back({row.text("id"), parse_enum<Code>(row.text("code")),
                                row.texts("unless"), row.texts("only_with"), &row});
        }
        return symptoms;
    }();
    return all;
}

const KnownSymptom* find_symptom(std::string_view id) {
    return find_first(known_symptoms(), [&](const KnownSymptom& s) { return s.id == id; });
}

const std::vector<KnownStatus>& known_statuses() {
    static const std::vector<KnownStatus> all = [] {
        std::vector<KnownStatus> statuses;
        for (const auto& family : status_tables().rows("family")) {
            for (const auto& row : family.rows("rows")) {
                const auto& cells = row.children;
                statuses.push_back({{family.text("id"), parse_integer(cells.at(0).value).value(),
                                     cells.at(1).value},
                                    cells.size() > 2 ? find_symptom(cells[2].value) : nullptr});
            }
        }
        return statuses;
    }();
    return all;
}

const KnownStatus* find_status(std::string_view family, std::int64_t number) {
    return find_first(known_statuses(), [&](const KnownStatus& known) {
        return known.status.number == number && known.status.family == family;
    });
}

Symptom KnownSymptom::make(const Placeholders& values) const {
    const auto* const library =
        find_first(values, [](const auto& pair) { return pair.first == "library"; });
    Symptom symptom{
        .id = id,
        .code = code.value(),
        .severity = parse_enum<Severity>(row->text("severity")).value_or(Severity::Error),
        .library = library != nullptr ? library->second : "",
        .package = fill(row->text("package"), values),
        .message = translate((*row)["says"], values),
        .either_age = row->flag("either_age"),
        .is_survivable = row->flag("survivable"),
        .is_general = row->flag("general"),
        .rule = parse_enum<TracebackRule>(row->text("rule")).value_or(TracebackRule::None)};
    if (code == Code::HarmlessMessage || code == Code::ProgramError) {
        symptom.severity = Severity::Note;
    }
    for (const auto& step : row->rows("fix")) {
        symptom.advice.push_back({.text = translate(step, values),
                                  .install = split_words(fill(step.text("install"), values)),
                                  .options = split_words(step.text("options")),
                                  .uninstall = split_words(step.text("uninstall")),
                                  .run = split_lines(fill(join(step.texts("run"), "\n"), values)),
                                  .os = parse_enum<Os>(step.text("os")),
                                  .alternative = step.flag("or"),
                                  .is_for_build = step.flag("build")});
    }
    for (const auto& cause : row->texts("follows")) {
        const Strings group = common_log_table()["causes"].texts(cause);
        for (const auto& name : group.empty() ? Strings{cause} : group) {
            symptom.follows.push_back(parse_enum<Code>(name).value());
        }
    }
    return symptom;
}

const KnownSymptom& KnownSymptom::when_frozen() const {
    const KnownSymptom* const other = find_symptom(row->text("frozen"));
    return other != nullptr ? *other : *this;
}

} // namespace cudoctor
