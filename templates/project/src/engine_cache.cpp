#include "engine_cache.hpp"

#include <cstdint>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "inputs.hpp"
#include "platform.hpp"

namespace app {
namespace {

namespace fs = std::filesystem;

/// The key is an FNV-1a hash. It guards against accidents, not against forgery.
class Key {
public:
    void add(std::string_view bytes) {
        for (const char byte : bytes) {
            value_ = (value_ ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
        }
    }

    void add_file(const fs::path& path) {
        std::ifstream file(path, std::ios::binary);
        std::string buffer(std::size_t{1} << 20U, '\0');
        while (file.read(buffer.data(), static_cast<std::streamsize>(buffer.size())).gcount() > 0) {
            add({buffer.data(), static_cast<std::size_t>(file.gcount())});
        }
    }

    std::string text() const {
        std::ostringstream hex;
        hex << std::hex << std::setfill('0') << std::setw(16) << value_;
        return hex.str();
    }

private:
    std::uint64_t value_ = 0xCBF29CE484222325U;
};

std::vector<fs::path> files_starting(const fs::path& folder, const std::string& prefix) {
    std::vector<fs::path> files;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(folder, absent)) {
        if (entry.path().filename().u8string().rfind(prefix, 0) == 0) {
            files.push_back(entry.path());
        }
    }
    return files;
}

} // namespace

EngineCache::EngineCache(const Settings& settings, const std::string& machine) {
    Key key;
    key.add_file(path_from(settings.graph));
    key.add_file(path_from(settings.weights));
    key.add(machine + " " + settings.precision + " " + std::to_string(settings.workspace_mb) + " " +
            std::to_string(settings.min_subgraph_size));
    for (const auto& input : settings.inputs) {
        key.add(input.name + shape_text(input.min) + shape_text(input.opt) + shape_text(input.max));
    }
    if (settings.precision == "int8") {
        for (const auto& batch : calibration_batches(settings)) {
            for (const auto& [name, array] : read_batch(settings, batch)) {
                key.add({array.bytes.data(), array.bytes.size()});
            }
        }
    }
    folder_ = path_from(settings.engine_cache) / key.text();
    std::error_code error;
    if (fs::create_directories(folder_, error); error) {
        throw std::runtime_error("cannot create " + fs::absolute(folder_).u8string() +
                                 "; set engine_cache to a folder that this user may write to");
    }
}

void EngineCache::collect_calibration(const Settings& settings) const {
    const fs::path written = path_from(settings.graph).parent_path() / "_opt_cache";
    for (const auto& table : files_starting(written, "trt_calib_")) {
        fs::copy_file(table, folder_ / table.filename(), fs::copy_options::overwrite_existing);
        fs::remove(table);
    }
}

std::size_t EngineCache::count(const std::string& prefix) const {
    return files_starting(folder_, prefix).size();
}

} // namespace app
