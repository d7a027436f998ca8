// This program takes the arguments of stand_ins/python_windows.cpp, and answers from cudoctor's
// simulated loader. No cudoctor command lets a test choose the loader's flags.
#include "loader/windows_process.hpp"
#include "os/console.hpp"

int main(int argc, char** argv) {
    using namespace cudoctor;
    const auto host = make_native_host();
    ImageStore images(*host);
    WindowsProcess process(images, host->facts().own_program,
                           host->paths().split_list(host->variable_text("PATH")), false);
    const auto flags = [](const std::string& text) {
        return static_cast<std::uint32_t>(parse_integer(after(text, "0x"), 16).value_or(0));
    };
    const Strings words = program_arguments(argc, argv);
    for (std::size_t i = 0; i + 1 < words.size(); i += 2) {
        const std::string& verb = words[i];
        const std::string& argument = words[i + 1];
        if (verb == "add") {
            process.add_dll_folder(argument);
        } else if (verb == "set") {
            process.set_dll_folder(argument);
        } else if (verb == "default") {
            process.set_default_search(flags(argument));
        } else if (verb == "where") {
            const std::string path = process.loaded_path(argument);
            write_text(Stream::Output, (path.empty() ? "-" : path) + "\n");
        } else if (const Load load = process.try_load({.name = argument, .search = flags(verb)});
                   load.succeeds()) {
            process.keep(load);
        }
    }
    return 0;
}
