#pragma once

#include <optional>
#include <string>

#include "cli/options.hpp"

// Which options there are, and which commands take each.
namespace cudoctor {

/// The options' values as they were typed. We judge them, so that the errors are in the catalogue.
struct Typed {
    std::optional<std::string> language;
    std::optional<std::string> shell;
    std::optional<std::string> time_limit;
    std::optional<std::string> deep_time_limit;
    std::optional<std::string> stall_limit;
    std::optional<std::string> cuda;
    std::optional<std::string> target;
    std::optional<Strings> user_command;
    std::optional<Message> value_error; ///< Names a value that no option can have meant.
};

/// Whether the shell has left a ~ for the home folder, which would become a folder named "~".
bool starts_with_tilde(std::string_view path);

/// The words that are left; none if an option lacks its value.
std::optional<Strings> take_options(const Strings& arguments, Typed& typed, Options& options);
/// Names an option that was given, and that the command does not take.
std::optional<Message> find_foreign_option(const Typed& typed, const Options& options);

} // namespace cudoctor
