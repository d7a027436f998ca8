// This target fuzzes the start-up check's parser. It includes the source for its static functions.
#include "sdk/cudoctor_startup.c" // NOLINT(bugprone-suspicious-include)

#include <algorithm>
#include <vector>

#include "targets.hpp"

bool cudoctor::fuzz::startup_manifest(std::string_view bytes) {
    std::vector<unsigned char> buffer(bytes.size() + 2);
    std::ranges::copy(bytes, buffer.begin());
    const char* const text = keep_ascii(buffer.data(), bytes.size());
    // The copy has the exact size, so that ASan detects a read past its end.
    const std::vector<char> exact(text, text + strlen(text) + 1);
    const char* const manifest = skip_gaps(exact.data());
    if (is_manifest(manifest) == 0) {
        return false;
    }
    for (const int capability : {35, 86, 120}) {
        cudoctor_result result{};
        result.capability = capability;
        result.driver_cuda = 11040;
        const inquiry asked{manifest, static_cast<int>(bytes.size() % 2), &result};
        judge(&asked);
    }
    return true;
}
