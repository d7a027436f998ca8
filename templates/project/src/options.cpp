#include "options.hpp"

#include <map>
#include <stdexcept>

#include "platform.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;

/// A bundle has its settings beside the program. A build writes the project's path there instead.
fs::path find_settings() {
    const fs::path own = program_folder() / "settings.ini";
    const fs::path note = program_folder() / "project-folder.txt";
    return fs::exists(own) || !fs::exists(note) ? own : path_from(read_file(note)) / "settings.ini";
}

std::string one_of(const std::string& value, const std::string& first, const std::string& second) {
    if (!value.empty() && value != first && value != second) {
        throw std::runtime_error("\"" + value + "\" is neither " + first + " nor " + second);
    }
    return value;
}

} // namespace

const char* usage() {
    return R"(Runs the model once, and saves each output as NAME.npy.

  --input PATH      A folder with NAME.npy for each input, or the .npy of a model's only input
                    (default: made-up data of the shape "opt")
  --output FOLDER   Where the outputs go (default: output)
  --device cpu|gpu  In place of the settings' device. It never falls back to the CPU
  --settings FILE   (default: settings.ini)
  --lang en|zh      The language of the reason why a GPU cannot be used

Exit status: 0 done, 1 it failed, 3 the GPU cannot be used.)";
}

Options parse_options(const std::vector<std::string>& arguments) {
    Options options;
    std::map<std::string, std::string> values{{"--input", ""},
                                              {"--output", "output"},
                                              {"--device", ""},
                                              {"--settings", ""},
                                              {"--lang", ""}};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string& name = arguments[i];
        if (name == "--help" || name == "-h") {
            options.help = true;
        } else if (values.count(name) == 0) {
            throw std::runtime_error("there is no option " + name + "; see --help");
        } else if (i + 1 == arguments.size() || arguments[i + 1].empty()) {
            throw std::runtime_error(name + " needs a value");
        } else {
            values[name] = arguments[++i];
        }
    }
    const auto path = [&](const char* name) {
        return values[name].empty() ? fs::path() : fs::absolute(path_from(values[name]));
    };
    options.settings = values["--settings"].empty() ? find_settings() : path("--settings");
    options.input = path("--input");
    options.output = path("--output");
    options.device = one_of(values["--device"], "cpu", "gpu");
    options.language = one_of(values["--lang"], "en", "zh");
    return options;
}

} // namespace app
