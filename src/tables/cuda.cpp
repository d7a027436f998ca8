#include "tables/cuda.hpp"

#include "base/data.hpp"
#include "base/lists.hpp"

namespace cudoctor {
namespace {

struct DriverRow {
    Version cuda;
    Version windows_driver;
    Version linux_driver;

    const Version& driver(Os os) const { return os == Os::Windows ? windows_driver : linux_driver; }
};

struct Tables {
    std::vector<DriverRow> levels;
    std::vector<DriverRow> floors;
    std::vector<std::pair<Version, Generation>> generations;
};

std::vector<DriverRow> read_drivers(const DataNode& table) {
    return read_rows(table.rows("rows"), [](const DataNode& row) {
        return DriverRow{row.version("cuda"), row.version("windows"), row.version("linux")};
    });
}

const Tables& tables() {
    static const Tables all = [] {
        const DataNode file = load_data("cuda.toml");
        Tables read{read_drivers(file["levels"]), read_drivers(file["floors"])};
        for (const auto& row : file["generations"].rows("rows")) {
            read.generations.push_back(
                {row.version("from"),
                 {row.text("name"), row.version("first_cuda"), row.version("last_cuda"),
                  row.version("last_driver"),
                  parse_enum<ModuleKind>(row.text("module")).value_or(ModuleKind::Unknown)}});
        }
        return read;
    }();
    return all;
}

} // namespace

Version cuda_level_of_driver(const Version& driver, Os os) {
    Version level;
    for (const auto& row : tables().levels) {
        level = driver >= row.driver(os) ? row.cuda : level;
    }
    return level;
}

Version full_driver_for(const Version& cuda, Os os) {
    const Version release = cuda.first(2);
    const auto* const row =
        find_first(tables().levels, [&](const DriverRow& r) { return r.cuda >= release; });
    return row != nullptr ? row->driver(os) : Version();
}

Version minimum_driver_for(const Version& cuda, Os os) {
    for (const auto& row : tables().floors) {
        if (row.cuda.major() == cuda.major()) {
            // CUDA 11.0 predates the minimum driver of the later 11.x releases.
            return cuda.first(2) == Version{11, 0} ? full_driver_for(cuda, os) : row.driver(os);
        }
    }
    return cuda.major() < 11 ? full_driver_for(cuda, os) : Version();
}

const Generation& generation_of(const Version& capability) {
    static const Generation unknown;
    const Generation* found = &unknown;
    for (const auto& [from, generation] : tables().generations) {
        found = capability >= from ? &generation : found;
    }
    return *found;
}

} // namespace cudoctor
