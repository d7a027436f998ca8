#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace cudoctor {

/// Hashes with Windows' CNG or with OpenSSL. Both use the processor's SHA instructions.
class Sha256 {
public:
    Sha256();
    ~Sha256();

    void add(std::string_view bytes);
    /// Returns the 32 bytes of the digest. Do not call `add` afterwards.
    std::string finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace cudoctor
