#include "render/pins.hpp"

#include "model/inspection.hpp"
#include "render/json/document.hpp"

namespace cudoctor {
namespace {

std::string source_of(const Pick& pick) {
    if (pick.pin.from_conda || !pick.pin.url.empty()) {
        return pick.pin.from_conda ? "conda" : pick.pin.url;
    }
    if (pick.is_on_no_index) {
        return "?";
    }
    return pick.index.empty() ? "PyPI" : pick.index;
}

Message describe_pick(const Pick& pick) {
    if (!pick.build) {
        return Message("pins.unknown").with("place", pick.pin.place);
    }
    const Version& cuda = pick.build->cuda;
    const std::string variant =
        cuda.known() ? "CUDA " + cuda.text() : replace_all(pick.variant, "cpu", "CPU");
    const Message what = variant.empty() ? Message("pins.takes-plain")
                                               .with("version", pick.version())
                                               .with("index", source_of(pick))
                                         : Message("pins.takes")
                                               .with("version", pick.version())
                                               .with("variant", variant)
                                               .with("index", source_of(pick));
    return pick.is_implied
               ? Message("pins.implied").with("what", what).with("place", pick.pin.place)
               : what;
}

} // namespace

Message headline_of(const PinsDiagnosis& pins) {
    if (has_error(pins.findings)) {
        return Message("pins.will-fail");
    }
    const Message general = headline_of(pins.snapshot, pins.findings);
    return general == Message("summary.healthy") ? Message("pins.no-fault") : general;
}

std::vector<SummaryRow> summarise(const PinsDiagnosis& pins) {
    std::vector<SummaryRow> rows = summarise(pins.snapshot, false);
    std::erase_if(rows, [](const SummaryRow& row) { return row.layer > Layer::Driver; });
    const Version& python = pins.list.python;
    rows.push_back({Message("pins.system"),
                    {describe_field("os", std::string(name_of(pins.snapshot.system.os)))}});
    rows.push_back(
        {Message::verbatim("Python"),
         {python.known() ? Message::verbatim(python.text()) : Message("summary.unknown")}});
    for (const auto& pick : pins.picks) {
        rows.push_back({Message::verbatim(pick.pin.dependency.package), {describe_pick(pick)}});
    }
    return rows;
}

std::string render_pins_text(const PinsDiagnosis& pins, const TextStyle& style) {
    const Message closing = verdict_of(pins.findings, Message("pins.check-installed"));
    return render_line(headline_of(pins), style) + "\n" +
           render_page(summarise(pins), pins.snapshot.system, pins.findings, closing, style);
}

std::string render_pins_json(const PinsDiagnosis& pins, Language language) {
    Json json = document(pins.snapshot.system, pins.findings, language);
    json["pins"] = Json::array();
    for (const auto& pick : pins.picks) {
        json["pins"].push_back(
            {{"name", pick.pin.dependency.package},
             {"place", pick.pin.place},
             {"version", or_null(pick.version())},
             {"variant", or_null(pick.variant)},
             {"source", pick.build && !pick.is_on_no_index ? Json(source_of(pick)) : Json()}});
    }
    json["unjudged"] = unjudged_packages(pins);
    json["snapshot"] = snapshot_json(pins.snapshot);
    return dump(json);
}

} // namespace cudoctor
