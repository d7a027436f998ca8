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

int count_of(const std::string& name, const std::string& value, int least) {
    constexpr std::size_t most_digits = 7;
    if (value.size() > most_digits || value.find_first_not_of("0123456789") != std::string::npos ||
        std::stoi(value) < least) {
        throw std::runtime_error(name + " needs a whole number from " + std::to_string(least) +
                                 " to 9999999");
    }
    return std::stoi(value);
}

} // namespace

const char* usage() {
    return R"(Runs the model once, and saves each output as NAME.npy.

  --input PATH      A folder with NAME.npy for each input, or the .npy of a model's only input
                    (default: made-up data of the shape "opt")
  --output FOLDER   Where the outputs go (default: output)
  --device cpu|gpu  In place of the settings' device. It never falls back to the CPU
  --settings FILE   (default: settings.ini)
  --benchmark       Also measures the latency and the throughput
  --warmup N        The runs before the measurement (default: 10)
  --runs N          The runs that are measured (default: 100)
  --lang en|zh      The language of the reason why a GPU cannot be used

Exit status: 0 done, 1 it failed, 3 the GPU cannot be used.)";
}

Options parse_options(const std::vector<std::string>& arguments) {
    Options options;
    std::map<std::string, std::string> values{
        {"--input", ""}, {"--output", "output"}, {"--device", ""}, {"--settings", ""},
        {"--lang", ""},  {"--warmup", "10"},     {"--runs", "100"}};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string& name = arguments[i];
        if (name == "--help" || name == "-h") {
            options.help = true;
        } else if (name == "--benchmark") {
            options.benchmark = true;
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
    options.warm_up = count_of("--warmup", values["--warmup"], 0);
    options.runs = count_of("--runs", values["--runs"], 1);
    return options;
}

} // namespace app
