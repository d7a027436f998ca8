#include "collect/probe.hpp"

#include "os/console.hpp"

namespace cudoctor {

void say(std::string_view key, std::string_view value) {
    // The first line break separates the line from whatever the library has printed.
    write_text(Stream::Output, std::string("\n").append(key).append("\t").append(value) + "\n");
}

void finish_probe() {
    say("done");
    exit_at_once(0);
}

} // namespace cudoctor
