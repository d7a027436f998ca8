#include "collect/python/activation/script_state.hpp"

#include <array>
#include <utility>

#include "base/lists.hpp"

namespace cudoctor {
namespace {

constexpr std::size_t value_limit = std::size_t{128} << 10U;
constexpr std::size_t work_limit = std::size_t{16} << 20U;
constexpr std::size_t work_per_step = 256;
constexpr int depth_limit = 8;

bool is_search_path(const std::string& name) {
    return contains(std::array{"path", "ld_library_path", "ld_preload", "pythonpath"}, lower(name));
}

std::string library_path_name(const Host& host) {
    return std::string(System{.os = host.facts().os}.library_path_name());
}

} // namespace

ScriptState::ScriptState(Collector& collector) : collector_(&collector) {
    for (const auto& [name, value] : host().facts().environment) {
        entries_[key(name)] = {name, value, true};
    }
}

std::string ScriptState::key(const std::string& name) const {
    return host().is_windows() ? lower(name) : name;
}

std::optional<std::string> ScriptState::value(const std::string& name) const {
    const auto found = entries_.find(key(name));
    return found == entries_.end() ? std::nullopt : std::optional(found->second.value);
}

void ScriptState::assign(const std::string& name, std::string value, Truth runs) {
    const auto old = this->value(name);
    if (runs == Truth::No || name.empty() || !is_known(name) || old == value) {
        return;
    }
    const std::string venv = text("VIRTUAL_ENV");
    // virtualenv's scripts set PATH to their own folder, and then add the old entries in ways that
    // cannot be simulated.
    const Paths paths = host().paths();
    if (const std::string folder(trim(value, ";")); lower(name) == "path" && old &&
                                                    paths.split_list(folder).size() == 1 &&
                                                    paths.same(paths.parent(folder), venv)) {
        value = paths.join_list({folder, *old});
    }
    // virtualenv's conditions cannot all be evaluated, but it always puts the venv first on PATH.
    if (name == "PATH" && !venv.empty() && value == venv + "/Scripts:" + old.value_or("")) {
        runs = Truth::Yes;
    }
    if (runs == Truth::Maybe || value.size() > value_limit || !spend(value.size())) {
        const std::string kept = is_search_path(name) ? old.value_or("") : "";
        value = kept.empty() || !is_known(kept) ? kept : kept + paths.list_separator();
        value += is_known(value) ? unknown_text : "";
    }
    if (const auto assumed = assumed_.find(key(name));
        !is_known(value) && assumed != assumed_.end()) {
        value = assumed->second;
    }
    Entry& entry = entries_.try_emplace(key(name), Entry{name}).first->second;
    if (is_known(entry.value) && !is_known(value)) {
        entry.origin = {script_, line_};
    }
    entry.value = std::move(value);
}

void ScriptState::export_variable(const std::string& name, std::string value, Truth runs) {
    assign(name, std::move(value), runs);
    if (const auto found = entries_.find(key(name)); found != entries_.end() && runs != Truth::No) {
        found->second.exported = true;
    }
}

void ScriptState::unset(const std::string& name, Truth runs) {
    if (runs == Truth::Yes) {
        entries_.erase(key(name));
    } else if (value(name)) {
        assign(name, unknown_text, runs);
    }
}

void ScriptState::assume(const std::string& name, const std::string& value) {
    assumed_[key(name)] = value;
    assign(name, value, Truth::Yes);
}

void ScriptState::lose_track(Truth runs) {
    if (runs != Truth::No && !lost_at_) {
        lost_at_ = {script_, line_, library_path_name(host())};
    }
}

void ScriptState::read_script(const std::string& path, Truth runs,
                              const std::function<void(std::string_view)>& interpret) {
    if (runs == Truth::No || exists(path, EntryKind::File) == Truth::No) {
        return;
    }
    const std::string file = host().absolute(path);
    const std::string text = is_known(path) && spend() ? collector_->text(file) : "";
    if (!is_known(path) || depth_ == depth_limit || !spend(text.size())) {
        lose_track(runs);
        return;
    }
    const std::string caller = std::exchange(script_, file);
    const std::int64_t caller_line = line_;
    ++depth_;
    // A shell on Linux treats a carriage return as part of the word before it.
    interpret(host().is_windows() ? replace_all(text, "\r", "") : text);
    --depth_;
    script_ = caller;
    line_ = caller_line;
}

void ScriptState::read_lines(const std::string& path, Truth runs,
                             const std::function<void(std::string_view)>& interpret) {
    read_script(path, runs, [&](std::string_view text) {
        std::int64_t number = 0;
        for (const auto& line : split(text, '\n')) {
            set_line(++number);
            interpret(line);
        }
    });
}

bool ScriptState::spend(std::size_t bytes) {
    work_ += work_per_step + bytes;
    lose_track(truth_of(work_ > work_limit));
    return work_ <= work_limit;
}

Truth ScriptState::exists(const std::string& path, std::optional<EntryKind> kind) const {
    if (!is_known(path) || !host().unresponsive_folders({host().absolute(path)}).empty()) {
        return Truth::Maybe;
    }
    const EntryKind found = path.empty() ? EntryKind::Missing : host().kind(host().absolute(path));
    return truth_of(kind ? found == *kind : found != EntryKind::Missing);
}

NamedValues ScriptState::environment() const {
    NamedValues variables;
    for (const auto& [key, entry] : entries_) {
        std::optional<std::string> value = entry.value;
        if (!is_known(entry.value) && is_search_path(entry.name)) {
            Strings folders = host().paths().split_list(entry.value);
            std::erase_if(folders, [](const std::string& folder) { return !is_known(folder); });
            value = host().paths().join_list(folders);
        } else if (!is_known(entry.value)) {
            value = host().variable(entry.name);
        }
        if (entry.exported && value) {
            variables.emplace_back(entry.name, std::move(*value));
        }
    }
    return variables;
}

std::vector<UnclearSetting> ScriptState::unclear_settings() const {
    std::vector<UnclearSetting> settings;
    if (lost_at_) {
        settings.push_back(*lost_at_);
    }
    for (const auto& name : Strings{library_path_name(host()), "LD_PRELOAD", "PYTHONPATH",
                                    "CUDA_VISIBLE_DEVICES", "CUDA_PATH"}) {
        if (const auto found = entries_.find(key(name));
            found != entries_.end() && found->second.exported && !is_known(found->second.value)) {
            settings.push_back({found->second.origin.script, found->second.origin.line, name});
        }
    }
    return settings;
}

} // namespace cudoctor
