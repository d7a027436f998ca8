#include "apply/transaction/journal.hpp"

#include <array>
#include <ctime>

#include <nlohmann/json.hpp>

#include "apply/transaction/files.hpp"
#include "base/encoding.hpp"
#include "collect/state.hpp"
#include "formats/json_limits.hpp"

namespace cudoctor {
namespace {

using Json = nlohmann::ordered_json;

constexpr int journal_version = 2;

/// A name must be restored exactly, so text that is not valid UTF-8 is stored as a list of bytes.
Json text_json(const std::string& text) {
    return is_valid_utf8(text) && !has_text(text, "\xED")
               ? Json(text)
               : Json(std::vector<unsigned char>(text.begin(), text.end()));
}

/// Accepts only an unsigned integer. get<int>() would also accept a fraction or 1e300.
std::int64_t read_number(const Json& json) {
    return static_cast<std::int64_t>(json.get_ref<const Json::number_unsigned_t&>());
}

std::string read_text(const Json& json) {
    if (json.is_string()) {
        return json.get<std::string>();
    }
    std::string bytes;
    for (const auto& byte : json.get_ref<const Json::array_t&>()) {
        bytes += static_cast<char>(read_number(byte));
    }
    return bytes;
}

Json value_json(const std::optional<SavedValue>& value) {
    return value ? Json{{"text", text_json(value->text)}, {"expands", value->expands}} : Json();
}

std::optional<SavedValue> read_value(const Json& json) {
    if (json.is_null()) {
        return std::nullopt;
    }
    return SavedValue{read_text(json.at("text")), json.at("expands").get<bool>()};
}

Json texts_json(const Strings& texts) {
    Json list = Json::array();
    for (const auto& text : texts) {
        list.push_back(text_json(text));
    }
    return list;
}

Strings read_texts(const Json& list) {
    Strings texts;
    for (const auto& item : list) {
        texts.push_back(read_text(item));
    }
    return texts;
}

Json batch_json(const Batch& batch) {
    Json files = Json::array();
    Json folders = Json::array();
    Json variables = Json::array();
    for (const auto& [path, backup, digest, in_place] : batch.files) {
        files.push_back({{"path", text_json(path)},
                         {"backup", text_json(backup)},
                         {"digest", text_json(digest)},
                         {"in_place", in_place}});
    }
    for (const auto& [path, mode] : batch.removed_folders) {
        folders.push_back({{"path", text_json(path)}, {"mode", mode}});
    }
    for (const auto& [name, before, after] : batch.variables) {
        variables.push_back({{"name", text_json(name)},
                             {"before", value_json(before)},
                             {"after", value_json(after)}});
    }
    return {{"journal_version", journal_version},
            {"files", std::move(files)},
            {"removed_folders", std::move(folders)},
            {"new_folders", texts_json(batch.new_folders)},
            {"variables", std::move(variables)},
            {"locked_folders", texts_json(batch.locked_folders)}};
}

void read_batch(const Json& json, Batch& batch) {
    for (const auto& file : json.at("files")) {
        batch.files.push_back({read_text(file.at("path")), read_text(file.at("backup")),
                               read_text(file.at("digest")), file.value("in_place", false)});
    }
    for (const auto& folder : json.at("removed_folders")) {
        batch.removed_folders.push_back(
            {read_text(folder.at("path")), static_cast<unsigned>(read_number(folder.at("mode")))});
    }
    batch.new_folders = read_texts(json.at("new_folders"));
    batch.locked_folders = read_texts(json.value("locked_folders", Json::array()));
    batch.saves_equal_files = read_number(json.at("journal_version")) > 1;
    for (const auto& variable : json.at("variables")) {
        batch.variables.push_back({read_text(variable.at("name")),
                                   read_value(variable.at("before")),
                                   read_value(variable.at("after"))});
    }
}

/// Reads the file directly, because a batch of many packages exceeds Host::read_text's size limit.
void read_document(const Host& host, const std::string& path,
                   const std::function<void(const Json&)>& take) {
    constexpr std::uint64_t size_limit = std::uint64_t{1} << 30U;
    const auto file = require_open(host, path);
    if (file->size() > size_limit) {
        throw cannot_read(path, FileError::TooLarge);
    }
    std::string bytes(file->size(), '\0');
    if (!file->read_at(0, bytes)) {
        throw cannot_read(path, FileError::ReadFailed);
    }
    const std::string text = decode_marked_text(bytes);
    if (is_past_json_limits(text)) {
        throw cannot_read(path, FileError::TooLarge);
    }
    try {
        const Json json = Json::parse(text);
        if (const auto version = read_number(json.at("journal_version"));
            version > journal_version) {
            throw Failure(
                Message("undo.newer-journal").with("path", path).with("version", version));
        }
        take(json);
    } catch (const Json::exception& error) {
        throw Failure(
            Message("undo.damaged-journal").with("path", path).with("fault", error.what()));
    }
}

void write_document(const RepairContext& context, const std::string& path, const Json& json) {
    remove_if_present(context, draft_of(path));
    context.editor->write(draft_of(path), plain_mode, Durability::Flushed,
                          [&](const Write& write) { write(json.dump(1, ' ', true) + "\n"); });
    context.editor->rename(draft_of(path), path);
    context.editor->flush(context.paths().parent(path));
}

std::string time_now() {
    const std::time_t now = std::time(nullptr);
    std::array<char, 32> text{};
    return {text.data(),
            std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now))};
}

std::string batch_file(const Paths& paths, const std::string& folder, int number) {
    return paths.join(folder, "batch-" + std::to_string(number) + ".json");
}

std::string undone_name(const std::string& file) { return file + ".undone"; }

} // namespace

std::vector<Journal> Journal::all(const RepairContext& context) {
    std::vector<Journal> journals;
    for (const auto& folder : journal_folders(*context.host)) {
        if (const Journal journal(context, folder); journal.state()) {
            journals.push_back(journal);
        }
    }
    return journals;
}

Journal Journal::begin(const RepairContext& context) {
    const Strings folders = journal_folders(*context.host);
    const std::int64_t last =
        folders.empty() ? 0 : parse_integer(context.paths().name(folders.back())).value();
    Journal journal(context, context.paths().join(state_folder(*context.host),
                                                  "journal/" + std::to_string(last + 1)));
    make_folders(context, journal.folder_);
    write_document(context, journal.header_file(ChangeState::Unfinished),
                   {{"journal_version", journal_version},
                    {"time", time_now()},
                    {"command", texts_json(context.command)}});
    return journal;
}

std::string Journal::header_file(ChangeState state) const {
    return context_->paths().join(folder_, std::string(name_of(state)) + ".json");
}

std::optional<ChangeState> Journal::state() const {
    for (const auto state : {ChangeState::Unfinished, ChangeState::Finished, ChangeState::Undone,
                             ChangeState::Pruned}) {
        if (context_->host->is_file(header_file(state))) {
            return state;
        }
    }
    return std::nullopt;
}

RecordedChange Journal::describe() const {
    RecordedChange change{id(), state().value()};
    read_document(*context_->host, header_file(change.state), [&](const Json& json) {
        change.time = json.at("time").get<std::string>();
        change.command = read_texts(json.at("command"));
    });
    return change;
}

void Journal::set_state(ChangeState state) const {
    if (const ChangeState present = this->state().value(); present != state) {
        context_->editor->rename(header_file(present), header_file(state));
    }
}

std::vector<Batch> Journal::batches() const {
    const Host& host = *context_->host;
    std::vector<Batch> batches;
    for (int number = 1;; ++number) {
        Batch batch{batch_file(host.paths(), folder_, number)};
        if (host.is_file(batch.file)) {
            read_document(host, batch.file, [&](const Json& json) { read_batch(json, batch); });
            batches.push_back(std::move(batch));
        } else if (!host.is_file(undone_name(batch.file))) {
            return batches;
        }
    }
}

void Journal::add(Batch& batch) const {
    const Host& host = *context_->host;
    int number = 0;
    do {
        batch.file = batch_file(host.paths(), folder_, ++number);
    } while (host.is_file(batch.file) || host.is_file(undone_name(batch.file)));
    write_document(*context_, batch.file, batch_json(batch));
}

void Journal::mark_undone(const Batch& batch) const {
    context_->editor->rename(batch.file, undone_name(batch.file));
}

} // namespace cudoctor
