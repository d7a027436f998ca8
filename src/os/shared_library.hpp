#pragma once

#include <string>

namespace cudoctor {

/// Really loads a library, and never unloads it. Its code runs, so use it only in a child process.
class SharedLibrary {
public:
    explicit SharedLibrary(const std::string& name);

    bool loaded() const { return handle_ != nullptr; }
    /// Returns the loader's error message if the library did not load.
    const std::string& error() const { return error_; }
    std::string path() const;

    /// Returns null if the library does not export `name`.
    template <typename Signature>
    Signature* function(const char* name) const {
        return reinterpret_cast<Signature*>(address_of(name));
    }

private:
    void* address_of(const char* name) const;

    void* handle_ = nullptr;
    std::string error_;
};

/// Makes a crash end this process at once, with no dialog box and no core file.
void crash_quietly();
/// Ends this process without running the exit handlers of loaded libraries, which may hang.
[[noreturn]] void exit_at_once(int status);

} // namespace cudoctor
