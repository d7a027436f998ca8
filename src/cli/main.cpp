#include "cli/commands.hpp"
#include "os/console.hpp"

int main(int argc, char** argv) {
    return static_cast<int>(cudoctor::run(cudoctor::program_arguments(argc, argv)));
}
