// `replay TARGET FOLDER` runs a target on each file and prints whether the file was accepted. It
// needs no libFuzzer, so it works on both systems. `replay` alone lists the targets.
#include <iostream>

#include "os/host.hpp"
#include "targets.hpp"

int main(int argc, char** argv) try {
    using namespace cudoctor;
    if (argc < 3) {
        for (const auto& target : fuzz::targets()) {
            std::cout << target.name << '\n';
        }
        return 0;
    }
    const auto host = make_native_host();
    for (const auto& path : host->entries(argv[2])) {
        std::cout << host->paths().name(path) << ' ' << std::flush;
        const bool accepted = fuzz::target_named(argv[1]).run(*host->read_bytes(path));
        std::cout << (accepted ? "accepted" : "refused") << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
