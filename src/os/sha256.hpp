#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace cudoctor {

/// By Windows' own provider or by OpenSSL, either of which uses the processor's SHA instructions.
class Sha256 {
public:
    Sha256();
    ~Sha256();

    void add(std::string_view bytes);
    /// The 32 bytes of the digest. Nothing may be added afterwards.
    std::string finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace cudoctor
