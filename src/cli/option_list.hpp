#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "base/text.hpp"

namespace cudoctor {

/// A command declares its options here, each with the variable that receives its parsed value.
class OptionList {
public:
    /// A reader stores the value that the user typed, and returns false if the value is invalid.
    using Reader = std::function<bool(const std::string&)>;

    virtual ~OptionList() = default;
    virtual void flag(const std::string& names, bool& value) = 0;
    /// `allowed` gives examples of valid values for the error message.
    virtual void option(const std::string& names, Reader read, const std::string& allowed) = 0;
    /// The option may be repeated. A greedy option also takes all the words that follow it.
    virtual void list(const std::string& name, Strings& values, bool greedy) = 0;

    void text(const std::string& names, auto& value) {
        option(
            names,
            [&value](const std::string& typed) {
                value = typed;
                return true;
            },
            "");
    }
    void seconds(const std::string& name, std::chrono::seconds& limit) {
        option(
            name,
            [&limit](const std::string& typed) {
                limit = std::chrono::seconds(parse_integer(typed).value_or(0));
                return limit >= std::chrono::seconds(1) && limit <= std::chrono::hours(1);
            },
            "1..3600");
    }
};

} // namespace cudoctor
