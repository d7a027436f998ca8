#include "collect/state.hpp"

#include <algorithm>

namespace cudoctor {

std::string state_folder(const Host& host) {
    const NamedValues places = host.is_windows()
                                   ? NamedValues{{"CUDOCTOR_HOME", ""},
                                                 {"LOCALAPPDATA", "cudoctor"},
                                                 {"USERPROFILE", "AppData/Local/cudoctor"}}
                                   : NamedValues{{"CUDOCTOR_HOME", ""},
                                                 {"XDG_STATE_HOME", "cudoctor"},
                                                 {"HOME", ".local/state/cudoctor"}};
    for (const auto& [variable, inner] : places) {
        if (const std::string folder = host.variable_text(variable); !folder.empty()) {
            return host.absolute(host.paths().join(folder, inner));
        }
    }
    return {};
}

Strings journal_folders(const Host& host) {
    const Paths paths = host.paths();
    const std::string state = state_folder(host);
    Strings folders = state.empty() ? Strings() : host.entries(paths.join(state, "journal"));
    const auto number = [&](const std::string& folder) {
        return parse_integer(paths.name(folder)).value_or(0);
    };
    std::erase_if(folders, [&](const std::string& folder) { return number(folder) <= 0; });
    std::ranges::sort(folders, {}, number);
    return folders;
}

std::string find_unfinished_change(const Host& host) {
    for (const auto& folder : journal_folders(host)) {
        if (host.is_file(host.paths().join(folder, "unfinished.json"))) {
            return host.paths().name(folder);
        }
    }
    return {};
}

} // namespace cudoctor
