#include "os/console.hpp"

#include <utility>

#include "base/credentials.hpp"

namespace cudoctor {

void write_text(Stream stream, std::string_view text) {
    write_exact_text(stream, hide_credentials(text));
}

void OutputRelay::feed(std::string_view bytes) {
    // A progress bar ends its lines with a carriage return. npos + 1 is 0.
    const std::size_t whole = bytes.find_last_of("\r\n") + 1;
    if (whole > 0) {
        pending_ += bytes.substr(0, whole);
        finish();
    }
    pending_ += bytes.substr(whole);
}

void OutputRelay::finish() {
    write_bytes(Stream::Error, hide_credentials(std::exchange(pending_, {})));
}

} // namespace cudoctor
