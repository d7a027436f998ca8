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

/// A message is an id in data/messages/ with named parameters. It is translated only when it is
/// shown. Write ids and parameter names as literals, in one chain of calls:
/// tests/project/test_catalogue.py reads them from the source.
class Message {
public:
    Message() = default;
    explicit Message(std::string_view id) : id_(id) {}

    /// Returns the message with the id "<group>.<the value's name>".
    template <typename Enum>
    static Message of(std::string_view group, Enum value) {
        return of(group, name_of(value));
    }
    static Message of(std::string_view group, std::string_view name) {
        return Message(std::string(group) + "." + std::string(name));
    }
    /// Wraps text that is the same in every language, such as a path.
    static Message verbatim(std::string_view text);
    /// Wraps text that a table of data/ holds in both languages.
    static Message translated(std::string_view english, std::string_view chinese);
    /// Joins the items with the language's comma.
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
    std::string text_;            ///< Only a verbatim message has this text.
    Strings translations_;        ///< The index is a `Language`.
    Strings names_;               ///< Each name belongs to the parameter at its index in `values_`.
    std::vector<Message> values_; ///< The values are the parameters, or the items of a list.
};

} // namespace cudoctor
