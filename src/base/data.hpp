#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

namespace cudoctor {

struct DataFile {
    std::string_view name; ///< The name is relative to data/ for a table, else to the project.
    std::string_view content;
};

/// Returns the files of data/, scripts/, sdk/ and templates/. The build generates the definition.
std::span<const DataFile> embedded_data();
/// Throws if there is no such file, which happens only in a broken build.
std::string_view embedded_file(std::string_view name);

/// Holds a value, table or array, and keeps the parsers' headers out of other files. An absent
/// key reads as empty. data/schema.toml says which keys and types each table of data/ has.
struct DataNode {
    enum class Kind : std::uint8_t { Other, Text, Integer, Boolean, List, Table };
    std::string key;
    std::string value;
    std::vector<DataNode> children;
    std::int64_t line = 0;
    Kind kind = Kind::Other;

    const DataNode& operator[](std::string_view name) const;
    const std::vector<DataNode>& rows(std::string_view name) const {
        return (*this)[name].children;
    }
    const std::string& text(std::string_view name) const { return (*this)[name].value; }
    Strings texts(std::string_view name) const;
    Version version(std::string_view name) const { return Version::parse(text(name)); }
    int number(std::string_view name) const;
    bool flag(std::string_view name) const { return text(name) == "true"; }
};

/// Returns the result of `read` for each row, in order.
template <typename Read>
auto read_rows(const std::vector<DataNode>& rows, Read read) {
    std::vector<decltype(read(rows.front()))> values;
    values.reserve(rows.size());
    for (const auto& row : rows) {
        values.push_back(read(row));
    }
    return values;
}

/// Overrides an embedded file. Returns the line number and the parser's error for invalid TOML.
Result<void, std::string> replace_data(std::string_view name, std::string content);

/// Parses a user's TOML file. The error is the number of the first invalid line.
Result<DataNode, std::int64_t> read_toml(std::string_view text);
/// Parses a user's TOML file. One that is invalid reads as empty.
DataNode parse_toml(std::string_view text);
/// Parses an embedded file. Throws if it is absent or invalid, which means a broken build.
DataNode load_data(std::string_view name);

} // namespace cudoctor
