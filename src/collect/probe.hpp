#pragma once

#include <string>
#include <string_view>

#include "os/shared_library.hpp"

// The child processes share these helpers. Each child prints "key<TAB>value" lines, and announces a
// call before making it, so that the parent knows where a hang or a crash happened.
namespace cudoctor {

void say(std::string_view key, std::string_view value = {});
/// Prints "done", and exits without running the libraries' exit handlers.
[[noreturn]] void finish_probe();

/// Calls the functions of a library that return 0 for success.
class Api {
public:
    explicit Api(const SharedLibrary& library) : library_(&library) {}

    /// Returns the call's status, or -1 if the library lacks the function.
    template <typename... Arguments>
    int ask(const char* name, Arguments... arguments) const {
        auto* const function = library_->function<int(Arguments...)>(name);
        say("step", name);
        return function != nullptr ? function(arguments...) : -1;
    }

    /// Makes a call that later ones depend on. A failure is reported to the parent.
    template <typename... Arguments>
    bool need(const char* name, Arguments... arguments) const {
        const int status = ask(name, arguments...);
        if (status != 0) {
            say("error", std::to_string(status));
        }
        return status == 0;
    }

    /// Returns `name` if the library has it, or else `older`. Some functions have a "_v2" form.
    const char* newest(const char* name, const char* older) const {
        return library_->function<int()>(name) != nullptr ? name : older;
    }

private:
    const SharedLibrary* library_;
};

} // namespace cudoctor
