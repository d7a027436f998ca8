// libFuzzer owns the command line, so the variable CUDOCTOR_FUZZ_TARGET names the target.
#include <cstdint>

#include "os/host.hpp"
#include "targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const auto& target = cudoctor::fuzz::target_named(
        cudoctor::make_native_host()->variable_text("CUDOCTOR_FUZZ_TARGET"));
    target.run({data, size});
    return 0;
}
