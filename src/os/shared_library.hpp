#pragma once

#include <string>

namespace cudoctor {

/// A library that is really loaded, for good. Its code runs, so only a child process makes one.
class SharedLibrary {
public:
    explicit SharedLibrary(const std::string& name);

    bool loaded() const { return handle_ != nullptr; }
    /// The loader's own words for why it is not.
    const std::string& error() const { return error_; }
    std::string path() const;

    /// Null if the library does not export `name`.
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
