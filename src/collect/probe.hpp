#pragma once

#include <string>
#include <string_view>

#include "os/shared_library.hpp"

// What the child processes share. Each prints "key<TAB>value" lines, and announces a call before
// making it, so that the parent knows where a hang or a crash happened.
namespace cudoctor {

void say(std::string_view key, std::string_view value = {});
/// Says that it is done, and ends without running the libraries' exit handlers.
[[noreturn]] void finish_probe();

/// The functions of a library that return 0 for success.
class Api {
public:
    explicit Api(const SharedLibrary& library) : library_(&library) {}

    /// The call's status, or -1 if the library does not have it.
    template <typename... Arguments>
    int ask(const char* name, Arguments... arguments) const {
        auto* const function = library_->function<int(Arguments...)>(name);
        say("step", name);
        return function != nullptr ? function(arguments...) : -1;
    }

    /// The same for a call that the rest depends on: a failure is reported.
    template <typename... Arguments>
    bool need(const char* name, Arguments... arguments) const {
        const int status = ask(name, arguments...);
        if (status != 0) {
            say("error", std::to_string(status));
        }
        return status == 0;
    }

    /// Some calls gained a "_v2" over time.
    const char* newest(const char* name, const char* older) const {
        return library_->function<int()>(name) != nullptr ? name : older;
    }

private:
    const SharedLibrary* library_;
};

} // namespace cudoctor
