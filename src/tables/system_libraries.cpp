#include "tables/system_libraries.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/lists.hpp"

namespace cudoctor {

std::optional<SystemLibrary> find_system_library(std::string_view file_name) {
    static const DataNode file = load_data("system-libraries.toml");
    const auto is_its_name = [name = lower(file_name)](const std::string& pattern) {
        return pattern.ends_with('*') ? name.starts_with(lower(before(pattern, "*")))
                                      : name == lower(pattern);
    };
    const DataNode* const row = find_first(file.rows("library"), [&](const DataNode& library) {
        return std::ranges::any_of(library.texts("names"), is_its_name);
    });
    if (row == nullptr) {
        return std::nullopt;
    }
    SystemLibrary library{.title = row->text("title"),
                          .debian = row->text("debian"),
                          .ubuntu = row->text(row->text("ubuntu").empty() ? "debian" : "ubuntu"),
                          .fedora = row->text("fedora"),
                          .conda = row->text("conda")};
    if (const DataNode& windows = (*row)["windows"]; !windows.children.empty()) {
        library.on_windows = Message::translated(windows.text("en"), windows.text("zh"));
    }
    for (const auto& wheel : row->rows("avoided_by")) {
        library.avoided_by[wheel.key] = wheel.value;
    }
    return library;
}

} // namespace cudoctor
