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
    std::string_view name; ///< A table's name is relative to data/, any other to the project.
    std::string_view content;
};

/// Returns the files of data/, scripts/, sdk/ and templates/. The build generates the definition.
std::span<const DataFile> embedded_data();
/// Throws if there is no such file, which only a broken build can lack.
std::string_view embedded_file(std::string_view name);

/// A TOML value, table or array, in a form that keeps the parser's headers out of other files. An
/// absent key reads as empty. data/schema.toml says which keys and types each table has.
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

/// Puts `content` in the place of an embedded file from now on. It fails with a line's number and
/// the parser's words if that is not TOML.
Result<void, std::string> replace_data(std::string_view name, std::string content);

/// Parses an embedded file. Throws if it is absent or invalid, which only a broken build can be.
DataNode load_data(std::string_view name);

} // namespace cudoctor
