#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

namespace cudoctor {

enum class Language : std::uint8_t { English, Chinese };
constexpr auto names_of(Language /*tag*/) { return enum_names("en", "zh"); }

/// Something to tell a person: an id in data/messages/ and its named parameters. It takes on a
/// language only when it is shown. Write ids and parameter names as literals, in one chain of
/// calls: tests/project/test_catalogue.py reads them from the source.
class Message {
public:
    Message() = default;
    explicit Message(std::string_view id) : id_(id) {}

    /// The message for an enum's value: its id is "<group>.<the value's name>".
    template <typename Enum>
    static Message of(std::string_view group, Enum value) {
        return of(group, name_of(value));
    }
    static Message of(std::string_view group, std::string_view name) {
        return Message(std::string(group) + "." + std::string(name));
    }
    /// Text that is the same in every language, such as a path.
    static Message verbatim(std::string_view text);
    /// Text that a table of data/ holds in both languages.
    static Message translated(std::string_view english, std::string_view chinese);
    /// The items in a row, with the language's comma between them.
    static Message list(std::vector<Message> items);

    Message with(std::string_view name, Message value) &&;
    Message with(std::string_view name, std::string_view text) &&;
    Message with(std::string_view name, const Strings& items) &&;
    Message with(std::string_view name, const Version& version) &&;
    Message with(std::string_view name, std::int64_t number) &&;

    const std::string& id() const { return id_; }
    std::string in(Language language) const;

    bool operator==(const Message& other) const;

private:
    std::string id_;
    std::string text_;            ///< Of a verbatim message.
    Strings translations_;        ///< By language.
    Strings names_;               ///< Of the parameters.
    std::vector<Message> values_; ///< The parameters, or the items of a list.
};

} // namespace cudoctor
