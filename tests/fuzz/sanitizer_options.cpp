// These options adapt the sanitizers to the tests' root folders, which have no /proc.

// The sanitizers abort, because their exit status 1 is also cudoctor's status for a found error.
// The leak check needs /proc, which only the fuzzer and the unit tests have.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
extern "C" const char* __asan_default_options() { return "abort_on_error=1:detect_leaks=0"; }
extern "C" const char* __ubsan_default_options() { return "abort_on_error=1:print_stacktrace=1"; }

#if defined(__clang__) && defined(__linux__) && __has_include(<sanitizer/common_interface_defs.h>)
#include <sanitizer/common_interface_defs.h>

extern "C" char* __libc_stack_end;

namespace {

// ASan reads the main stack's bounds from /proc. Without them it does not clear the frames that an
// exception unwinds, and reports the next use of that memory.
[[gnu::constructor]] void tell_the_stack_bounds() {
    constexpr size_t size = size_t{8} << 20U;
    void* fake_stack = nullptr;
    __sanitizer_start_switch_fiber(&fake_stack, __libc_stack_end - size, size);
    __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

} // namespace
#endif
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
